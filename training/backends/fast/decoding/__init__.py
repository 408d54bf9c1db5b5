"""Greedy decoding, with finished rows replaced by waiting ones."""
