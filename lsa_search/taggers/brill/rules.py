"""Rules of the form "change tag a to tag b when...", one a line.

`NN VB tag[-1]=TO` turns NN into VB after TO. `word[1,2]=of` holds when either of the next two
words is "of". All of a rule's conditions must hold.
"""

import re
from dataclasses import dataclass

from lsa_search.text.tags import CODES

REACH = 3  # no template looks further
_CONDITION = re.compile(r"(tag|word)\[(-?[0-3](?:,-?[0-3])*)\]=(.+)")


@dataclass(frozen=True)
class Condition:
    kind: str  # "tag" or "word"
    steps: tuple[int, ...]
    value: str

    def __str__(self) -> str:
        return f"{self.kind}[{','.join(map(str, self.steps))}]={self.value}"

    @classmethod
    def parse(cls, text: str) -> "Condition":
        match = _CONDITION.fullmatch(text)
        if not match or (match[1] == "tag" and match[3] not in CODES):
            raise ValueError(f'"{text}" is not a condition')
        return cls(match[1], tuple(map(int, match[2].split(","))), match[3])


@dataclass(frozen=True)
class Rule:
    old: str
    new: str
    conditions: tuple[Condition, ...]

    def __str__(self) -> str:
        return " ".join([self.old, self.new, *map(str, self.conditions)])

    @classmethod
    def parse(cls, line: str) -> "Rule":
        old, new, *conditions = line.split()
        if old not in CODES or new not in CODES:
            raise ValueError(f'"{line}" does not start with two tags')
        return cls(old, new, tuple(map(Condition.parse, conditions)))
