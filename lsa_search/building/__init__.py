"""Makes and updates indexes: a map over shards of documents, a merge, and an SVD."""
