"""Gold-tagged sentences, for training and measuring taggers."""

from pathlib import Path

Sentence = list[tuple[str, str]]  # (word, Penn tag)


def read_treebank(path: Path) -> list[Sentence]:
    """Read `word<TAB>tag` lines. A blank line ends a sentence; `# text = ` lines are comments."""
    sentences = []
    for block in path.read_text("utf-8").split("\n\n"):
        lines = [line for line in block.split("\n") if line and not line.startswith("# text = ")]
        if lines:
            sentences.append([(word, tag) for word, tag in (line.split("\t") for line in lines)])
    return sentences
