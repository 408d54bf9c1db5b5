"""Selecting and training straight from files, with no project or server."""
