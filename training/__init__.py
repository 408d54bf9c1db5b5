"""The model: decode, score, fine-tune, compare. Importing this package does not import torch."""
