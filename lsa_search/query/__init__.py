"""From a query to its results: parse, look up, choose candidates, rank, make snippets."""
