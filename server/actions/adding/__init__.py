"""Adding files and folders to a project: listing them, reading them, and saying what they bring."""
