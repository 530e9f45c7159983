"""Questions about words: their uses, neighbours, meanings and patterns."""
