"""`IndexReader`, and the tables behind it. Nothing else knows how an index is packed."""
