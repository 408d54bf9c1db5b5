"""Makes machine text use a glossary. Importing this does not import torch."""
