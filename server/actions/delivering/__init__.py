"""Rebuilding a project's files in the target language."""
