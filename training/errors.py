class ModelError(Exception):
    """A model or its data cannot be used. The message names the cause and the fix."""
