"""Translate and score with a model. Importing this package, its settings or its signals does not import torch."""
