"""Placeholders, tags and other codes: finding them, comparing them, and keeping them whole. No torch."""
