"""The files in which apps keep their messages, each under a key."""
