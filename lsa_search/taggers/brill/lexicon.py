"""The start state: each known word's commonest tag, and a guess from a new word's spelling."""

from dataclasses import dataclass

LONGEST_ENDING = 4


@dataclass(frozen=True)
class Lexicon:
    words: dict[str, str]
    guesses: dict[str, str]  # by clue

    def first_tag(self, word: str) -> str:
        if word in self.words:
            return self.words[word]
        return next((self.guesses[clue] for clue in self.clues(word) if clue in self.guesses), "NN")

    def clues(self, word: str) -> list[str]:
        """What can be said of a new word, the most telling first: `capital -ing`, `capital`."""
        shape, lower = _shape(word), word.lower()
        other_case = self.words.get(lower) or self.words.get(word.capitalize())
        sizes = range(min(LONGEST_ENDING, len(lower) - 2), 0, -1)
        clues = [*(f"{shape} -{lower[-size:]}" for size in sizes), shape]
        return [f"{shape} elsewhere {other_case}", *clues] if other_case else clues


def _shape(word: str) -> str:
    if word.isalpha():
        return "capital" if word[0].isupper() else "lower"
    if any(map(str.isalpha, word)):
        return "address" if "@" in word or "://" in word else f"mixed-{_shape(word[0])}"
    return "number" if any(map(str.isdigit, word)) else "symbol"
