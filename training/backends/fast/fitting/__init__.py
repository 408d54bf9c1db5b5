"""The forward and backward pass of training, on batches without padding."""
