"""Label Studio: publishing tasks, reading answers, and running a local server. Import from the modules."""
