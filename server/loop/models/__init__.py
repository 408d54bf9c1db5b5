"""A project's models: training, scoring and keeping them."""
