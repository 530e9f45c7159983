"""Brill's transformation-based tagger, as Rishel et al. used it."""
