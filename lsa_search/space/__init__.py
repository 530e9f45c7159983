"""The term-document matrix and its SVD: arrays in, arrays out."""
