"""Learn the Brill tagger's lexicon, guesses and rules from EWT, with NLTK's trainer.

python scripts/train_brill.py DATA        writes the shipped data
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus import Treebank, gold_corpus, read_treebank, with_whole_contractions
from nltk.tag import BrillTaggerTrainer
from nltk.tag.brill import Pos, Template, Word

from lsa_search.taggers.brill.lexicon import Lexicon
from lsa_search.taggers.brill.rules import Condition, Rule
from lsa_search.taggers.brill.tagger import DATA, BrillTagger
from lsa_search.taggers.typography import plain_form

FOLDS = 10
WORDS_PER_GUESS = 4
MOST_RULES = 800
LEAST_GAIN = 3  # errors mended less errors made
# Addresses and telephone numbers are not shipped. The guesses cover them.
CONTACT = re.compile(r"\w@|@\w|://|\d{3}\D{0,2}\d{4}")

# Table 2 of Rishel et al., looking back. Each is also used mirrored, looking ahead.
TEMPLATES = [
    [(Pos, [-1])],
    [(Pos, [-2])],
    [(Pos, [-2, -1])],
    [(Pos, [-3, -2, -1])],
    [(Pos, [-1]), (Pos, [1])],
    [(Pos, [-1]), (Pos, [-2])],
    [(Word, [-1])],
    [(Word, [-2])],
    [(Word, [-2, -1])],
    [(Word, [0]), (Word, [-1])],
    [(Word, [0]), (Pos, [-1])],
]


def commonest(pairs: Iterable[tuple[str, str]], least: int = 1) -> dict[str, str]:
    counts = defaultdict(Counter)
    for key, tag in pairs:
        counts[key][tag] += 1
    return {key: tags.most_common(1)[0][0] for key, tags in counts.items() if tags.total() >= least}


def learn_lexicon(sentences: Treebank) -> Lexicon:
    """Guesses are learned from the words that occur once, which resemble unknown ones."""
    pairs = [pair for sentence in sentences for pair in sentence]
    words = commonest(pairs)
    counts = Counter(word for word, _ in pairs)
    known = Lexicon({word: tag for word, tag in words.items() if counts[word] > 1}, {})
    clues = ((clue, tag) for word, tag in pairs if counts[word] == 1 for clue in known.clues(word))
    return Lexicon(words, commonest(clues, WORDS_PER_GUESS))


class HeldOutStart:
    """NLTK's start-state tagger. Each fold gets the others' lexicon, so rules meet new words."""

    def __init__(self, sentences: Treebank) -> None:
        size = len(sentences) // FOLDS + 1
        tagged = []
        for start in range(0, len(sentences), size):
            lexicon = learn_lexicon(sentences[:start] + sentences[start + size :])
            for sentence in sentences[start : start + size]:
                tagged.append([(word.lower(), lexicon.first_tag(word)) for word, _ in sentence])
        self.in_order = iter(tagged)

    def tag(self, words: list[str]) -> list[tuple[str, str]]:
        return next(self.in_order)


def learn_rules(sentences: Treebank) -> Iterator[Rule]:
    sides = {
        tuple(sorted((kind is Word, *sorted(side * n for n in steps)) for kind, steps in template))
        for template in TEMPLATES
        for side in (1, -1)
    }
    templates = [
        Template(*((Word if is_word else Pos)(steps) for is_word, *steps in template))
        for template in sorted(sides)
    ]
    trainer = BrillTaggerTrainer(HeldOutStart(sentences), templates, deterministic=True)
    gold = [[(word.lower(), tag) for word, tag in sentence] for sentence in sentences]
    for rule in trainer.train(gold, MOST_RULES, LEAST_GAIN).rules():
        conditions = (
            Condition("word" if isinstance(feature, Word) else "tag", feature.positions, value)
            for feature, value in rule.encode_json_obj()["conditions"]
        )
        yield Rule(rule.original_tag, rule.replacement_tag, tuple(conditions))


def write_lines(path: Path, lines: Iterable[object]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=DATA)
    options = parser.parse_args()
    treebank = with_whole_contractions(read_treebank(options.data / "ewt/train.tsv"))
    sentences = [[(plain_form(word), tag) for word, tag in sentence] for sentence in treebank]
    lexicon = learn_lexicon(sentences)
    words = {word: tag for word, tag in lexicon.words.items() if not CONTACT.search(word)}
    for name, table in {"words": words, "guesses": lexicon.guesses}.items():
        write_lines(options.out / f"{name}.tsv", map("\t".join, sorted(table.items())))
    write_lines(options.out / "rules.txt", learn_rules(sentences))
    dev = gold_corpus(read_treebank(options.data / "ewt/dev.tsv"))
    right = BrillTagger.load(options.out).tag(dev.tokens) == dev.codes[:, 0]
    print(f"EWT dev: {right.mean():.2%}")


if __name__ == "__main__":
    main()
