"""The causal back end: transformers' own forward pass and autograd, for any decoder-only model."""
