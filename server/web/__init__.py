"""What the API and the dashboard share: services, uploads, background jobs and the audit of requests."""
