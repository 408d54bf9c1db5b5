"""Which sentences to pay for next."""
