"""One run of fine-tuning, on one order of the data."""
