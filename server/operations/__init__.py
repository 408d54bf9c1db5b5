"""Keeping a server alive: backups, checks, logs and metrics."""
