"""What is shown of results: their passages, snippets, highlights and facets."""
