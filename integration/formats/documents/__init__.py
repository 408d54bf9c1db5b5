"""Prose with markup inside its sentences: HTML, Markdown and PowerPoint."""
