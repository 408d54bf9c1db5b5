"""Where tasks go and answers come from: Label Studio, or the oracle of a simulation."""
