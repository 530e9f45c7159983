"""Scoring, as pure functions of arrays that run with Numba or without."""
