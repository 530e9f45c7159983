"""Reads the sources of the general-English vectors as short texts, a sentence or two each."""

import gzip
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import orjson

from lsa_search.text.stems import stems_of

SHORTEST, LONGEST = 6, 45  # words in a text
ENOUGH_USES = 6  # A word that the chosen texts use this often is no reason to choose another.


def short_texts(paragraph: str) -> Iterator[str]:
    """The paragraph in pieces of whole sentences, each as short as it may be."""
    words: list[str] = []
    for sentence in re.split(r"(?<=[a-z)]{2}[.?!])\s+", paragraph):
        words += sentence.split()
        if len(words) >= 2 * SHORTEST:
            yield " ".join(words[:LONGEST])
            words = []
    if len(words) >= SHORTEST:
        yield " ".join(words)


def read_wikipedia(path: Path) -> Iterator[str]:
    """The articles of a JSON Lines file, from their `text` fields."""
    with path.open("rb") as file:
        for record in map(orjson.loads, file):
            for paragraph in record["text"].split("\n"):
                yield from short_texts(paragraph)


def read_wordnet(folder: Path) -> Iterator[str]:
    """Each sense as its words, a colon and its gloss."""
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):  # Those lines hold the licence.
                head, _, gloss = line.partition(" | ")
                fields = head.split()
                words = ", ".join(fields[4 : 4 + 2 * int(fields[3], 16) : 2])
                words = re.sub(r"\(\w+\)", "", words).replace("_", " ")
                yield " ".join(f"{words}: {gloss}".replace('"', "").split()[:LONGEST])


def read_foldoc(path: Path) -> Iterator[str]:
    """The definitions in a dictd file. An entry's first one begins with its headwords."""
    headwords = ""
    for block in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        if not block.startswith(" "):
            headwords = ", ".join(block.strip().splitlines()) + ":"
        elif not block.lstrip().startswith(("[", "(", "{(")):  # references, dates and links
            yield from short_texts(headwords + re.sub(r"<[^>]*>|\(http[^)]*\)|[{}]", "", block))
            headwords = ""


def read_manuals(folder: Path) -> Iterator[str]:
    """The prose of gzipped manual pages."""
    for path in sorted(path for path in folder.rglob("*.gz") if not path.is_symlink()):
        page = gzip.decompress(path.read_bytes()).decode()
        page = re.sub(r'(?ms)^\.(EX|nf|TS)$.*?^\.(EE|fi|TE)$|^\.\\"[^\n]*\n', "", page)
        page = re.sub(r'(?m)^\.[BIR]{1,2} |\\f.|\\\[\w+\]|\\\(..|\\[&%~]?|"', "", page)
        for paragraph in re.split(r"(?m)^\..*$", page):
            yield from short_texts(paragraph)


def read_gene_ontology(path: Path) -> Iterator[str]:
    """The terms and definitions in Bioconductor's GO.sqlite."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:
        for term, definition in database.execute("SELECT term, definition FROM go_term"):
            yield from short_texts(f"{term}: {definition or ''}")


def read_docstrings(folder: Path) -> Iterator[str]:
    """The prose in the docstrings of Python packages, without examples and formulas."""
    for path in sorted(folder.rglob("*.py")):
        if "tests" not in path.parts:
            for docstring in re.findall(r'(?s)"""(.*?)"""', path.read_text(encoding="utf-8")):
                for paragraph in re.split(r"\n\s*\n|\n.* : .*|\n *\w+\n *---+", docstring):
                    if not re.search(r">>>|[=\\{]|::", paragraph):
                        yield from short_texts(re.sub(r":\w+:|[`*]|\[\w+\]_?", "", paragraph))


def most_varied(texts: list[str], count: int, random: np.random.Generator) -> list[str]:
    """A sample that shows many lower-case words a few times each, filled up at random.

    A plain sample of an encyclopaedia is mostly about footballers and villages.
    """
    words = [re.findall(r"\b[a-z]{3,}\b", text) for text in texts]
    spellings = sorted(set().union(*words))
    stem_of = dict(zip(spellings, stems_of(spellings), strict=True))
    uses: Counter[str] = Counter()
    chosen, others = [], []
    for row in random.permutation(len(texts)):
        stems = {stem_of[word] for word in words[row]}
        if any(uses[stem] < ENOUGH_USES for stem in stems):
            uses.update(stems)
            chosen.append(texts[row])
        elif 2 * len(words[row]) > len(texts[row].split()) + SHORTEST:  # prose, not names
            others.append(texts[row])
    return [*chosen, *others][:count]
