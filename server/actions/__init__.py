"""What a lead can do. The CLI, the API and the dashboard are thin layers over these."""
