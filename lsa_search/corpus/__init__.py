"""The documents of an index as tables of arrays: their text, tokens and words."""
