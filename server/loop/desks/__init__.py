"""Where tasks go, and where answers come from."""
