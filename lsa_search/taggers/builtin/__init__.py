"""The built-in tagger: a lexicon and two small networks, in NumPy."""
