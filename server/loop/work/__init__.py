"""Paid work: what is picked and ordered, and what comes back."""
