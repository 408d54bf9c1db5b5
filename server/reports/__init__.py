"""What a lead can see, as records that the CLI, the API and the dashboard share."""
