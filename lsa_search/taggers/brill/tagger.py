"""Start from the lexicon's tags, then apply each rule in order to all tokens at once."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lsa_search.taggers.brill.lexicon import Lexicon
from lsa_search.taggers.brill.rules import REACH, Rule
from lsa_search.taggers.padding import pad_runs
from lsa_search.taggers.typography import plain_form
from lsa_search.text.tags import CODES, UNTAGGED
from lsa_search.text.tokens import Tokens

DATA = Path(__file__).parent / "data"
_PADDING = -1  # the number of no word
_ABSENT = -2  # of a rule's word that the text lacks; it must not match the padding


@dataclass(frozen=True)
class BrillTagger:
    lexicon: Lexicon
    rules: list[Rule]

    @classmethod
    def load(cls, folder: Path = DATA) -> "BrillTagger":
        def lines(name: str) -> list[str]:
            return (folder / name).read_text("utf-8").splitlines()

        def table(name: str) -> dict[str, str]:
            return dict(line.split("\t") for line in lines(name))

        lexicon = Lexicon(table("words.tsv"), table("guesses.tsv"))
        return cls(lexicon, [Rule.parse(line) for line in lines("rules.txt")])

    def tag(self, tokens: Tokens) -> np.ndarray:
        forms = list(map(plain_form, tokens.forms))
        first_tags = [*(CODES[self.lexicon.first_tag(form)] for form in forms), UNTAGGED]
        # The last entry of `first_tags` and of `words` is for the padding between runs.
        numbers: dict[str, int] = {}  # of the lower-cased words, as rules ignore case
        words = [*(numbers.setdefault(form.lower(), len(numbers)) for form in forms), _PADDING]

        ids, is_token = pad_runs(tokens.ids, np.diff(tokens.runs), width=REACH, filler=len(forms))
        tags = np.array(first_tags, np.uint8)[ids]
        columns = {"tag": (tags, CODES), "word": (np.array(words, np.int32)[ids], numbers)}
        end = len(ids) - REACH
        for rule in self.rules:
            matches = tags[REACH:end] == CODES[rule.old]
            for condition in rule.conditions:
                values, codes = columns[condition.kind]
                holds = values == codes.get(condition.value, _ABSENT)
                nearby = np.zeros_like(matches)
                for step in condition.steps:
                    nearby |= holds[REACH + step : end + step]
                matches &= nearby
            tags[REACH + np.flatnonzero(matches)] = CODES[rule.new]
        return tags[is_token]
