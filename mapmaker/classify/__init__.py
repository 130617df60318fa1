"""Landmark classification: features, the SVM, photo streams and the evaluation protocol."""

DEFAULT_WORDS = 50_000  # here, so that the command line can name it without loading NumPy
