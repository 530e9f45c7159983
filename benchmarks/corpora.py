"""Makes corpora of other sizes and shapes from a real one."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson
from peers import read_texts

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from pdf_writer import write_pdf

_WORD = re.compile(r"([A-Za-z]{3,})")
_RARE = 5


def write_records(path: Path, texts: Iterable[str]) -> Path:
    with path.open("wb") as file:
        for number, text in enumerate(texts):
            title, gap, body = text.partition("\n\n")
            record = {"title": title, "text": body} if gap and body else {"text": text}
            file.write(orjson.dumps({"_id": str(number), **record}) + b"\n")
    return path


def write_files(folder: Path, texts: Iterable[str]) -> Path:
    for number, text in enumerate(texts):
        path = folder / f"{number // 200:03}" / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def write_pdfs(folder: Path, texts: Iterator[str], files: int, pages: int) -> Path:
    folder.mkdir()
    lines = (
        line
        for text in texts
        for line in textwrap.wrap(text.encode("ascii", "ignore").decode(), 90)
    )
    for number in range(files):
        write_pdf(folder / f"{number}.pdf", ["\n".join(islice(lines, 45)) for _ in range(pages)])
    return folder


def joined(texts: Iterator[str], count: int) -> Iterator[str]:
    while group := list(islice(texts, count)):
        yield "\n\n".join(group)


def sentences(texts: Iterable[str]) -> Iterator[str]:
    return (part for text in texts for part in re.split(r"(?<=\.) |\n+", text) if part.strip())


def multiplied(corpus: Path, times: int) -> Iterator[str]:
    """The corpus again and again. Each copy spells the rare words anew, so the vocabulary grows
    in step with the text, which is faster than a real one does."""
    counts = Counter(word for text in read_texts(corpus) for word in _WORD.findall(text))
    rare = [word for word, count in counts.items() if count <= _RARE]
    for copy in range(times):
        mark = "qxzjkvwyhb"[copy % 10] * (copy // 10 + 1) if copy else ""
        renamed = {word: word[:2] + mark + word[2:] for word in rare}
        for text in read_texts(corpus):
            parts = _WORD.split(text)
            yield "".join(map(renamed.get, parts, parts)) + f" {copy}" * bool(copy)
