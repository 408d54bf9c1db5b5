"""Model families, their tokenizers, and loading and saving them."""
