"""Work that needs a model, and the processes that run it."""
