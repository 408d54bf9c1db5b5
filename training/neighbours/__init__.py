"""Nearest-neighbour decoding (Khandelwal et al. 2021), from a small store for each source (Dai et al. 2023)."""
