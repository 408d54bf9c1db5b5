"""The generic back end: transformers' own forward pass and autograd, for any sequence-to-sequence model."""
