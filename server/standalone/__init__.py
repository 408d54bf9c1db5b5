"""Selecting, training, translating and simulating straight from files, with no project or server."""
