"""The fast back end: Riffle's own forward passes over the weights of a T5, M2M100, NLLB, mBART or Marian model."""
