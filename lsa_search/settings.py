"""The choices that shape an index. They are stored with it, so that `update` repeats them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any, Literal, TypedDict

from lsa_search.errors import OptionError
from lsa_search.text.stop_words import STOP_WORDS

Location = str | PathLike[str]
TagSet = Literal["fine", "coarse", "none"]
TaggerName = Literal["builtin", "flair", "brill", "pretagged"]
WeightingName = Literal["log-entropy", "tfidf", "scaled-frequency"]
SpaceName = Literal["untagged", "tagged"]
SpaceChoice = Literal["auto", "tagged", "untagged"]
Ranking = Literal["hybrid", "latent", "keyword"]

MAX_FACTORS = 2000


def check_choice(name: str, value: object, choices: Any) -> None:
    """Refuse a value that the `Literal` type `choices` does not hold."""
    if value not in (allowed := choices.__args__):
        raise OptionError(f"{name} is one of {', '.join(allowed)}, not {value!r}.")


class Options(TypedDict, total=False):
    """The keyword options of `Index.build`; docs/indexes.md describes each."""

    factors: int | None
    tags: TagSet
    tagger: TaggerName
    model: str | None
    weighting: WeightingName
    stem: bool
    stop_words: Sequence[str]
    passage_words: int | None
    resolve_pronouns: bool
    include: Sequence[str]
    exclude: Sequence[str]
    text_field: str | None
    id_field: str | None
    ocr: bool


@dataclass(frozen=True)
class Settings:
    """The options, checked and with their defaults."""

    factors: int | None = None  # None: 100, or a third of the passages if that is fewer
    tags: TagSet = "fine"
    tagger: TaggerName = "builtin"
    model: str | None = None  # of the flair tagger
    weighting: WeightingName = "log-entropy"
    stem: bool = True
    stop_words: Sequence[str] = STOP_WORDS
    passage_words: int | None = None  # None: cut long documents only; 0: cut none
    resolve_pronouns: bool = False
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    text_field: str | None = None
    id_field: str | None = None
    ocr: bool = False

    def __post_init__(self) -> None:
        for name in ("stop_words", "include", "exclude"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        check_choice("tags", self.tags, TagSet)
        check_choice("tagger", self.tagger, TaggerName)
        check_choice("weighting", self.weighting, WeightingName)
        if self.factors is not None and not 1 <= self.factors <= MAX_FACTORS:
            raise OptionError(f"factors is from 1 to {MAX_FACTORS}, not {self.factors}.")
        if self.passage_words is not None and self.passage_words < 0:
            raise OptionError(f"passage_words is 0 or more, not {self.passage_words}.")
        if self.model and self.tagger != "flair":
            raise OptionError("Only the flair tagger takes a model: add --tagger flair.")
        if self.resolve_pronouns and self.tags == "none":
            raise OptionError("Resolving pronouns needs tags: leave out --tags none.")

    @property
    def spaces(self) -> dict[SpaceName, TagSet]:
        """Each space of the index, with the tags that its terms carry."""
        if self.tags == "none":
            return {"untagged": "none"}
        return {"untagged": "none", "tagged": self.tags}

    @cached_property
    def stop_list(self) -> frozenset[str]:
        """The spellings of the stop words."""
        from lsa_search.text.words import fold

        return frozenset(fold(self.stop_words))
