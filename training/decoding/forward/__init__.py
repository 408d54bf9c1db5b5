"""The forward pass of decoding, over the weights of a transformers model."""
