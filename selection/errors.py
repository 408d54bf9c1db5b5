class SelectionError(Exception):
    """Segments cannot be picked as asked. The message names the cause and the fix."""
