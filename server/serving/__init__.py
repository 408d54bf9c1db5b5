"""The running server, and what the API and the dashboard share."""
