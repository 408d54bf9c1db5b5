"""The confidence of a machine text: its expected sentence chrF++ against what a person would write, from 0 to 1."""

from .estimating import of_bare_model, of_project, of_sources, remember_dev

__all__ = ["of_bare_model", "of_project", "of_sources", "remember_dev"]
