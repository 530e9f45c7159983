"""From a query to its results: parse, match, score, choose passages, highlight."""
