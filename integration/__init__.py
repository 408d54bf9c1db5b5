"""The outside: Label Studio, the simulated oracle and file formats."""
