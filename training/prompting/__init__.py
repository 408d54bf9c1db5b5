"""A language model that is not trained: it learns from the examples in each prompt. Only `local` imports torch."""
