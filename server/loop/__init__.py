"""The rounds: what moves a project from one step to the next."""
