"""Reads a query, finds its words in an index, and decides which documents qualify."""
