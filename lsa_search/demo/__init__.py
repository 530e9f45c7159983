"""A small library of model-written articles, in which words have more than one use."""

from pathlib import Path

LIBRARY = Path(__file__).parent / "library"
