"""The choices that shape an index. They are stored with it, so that `update` repeats them."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Literal, TypedDict

from lsa_search.errors import OptionError, check_choice, check_range
from lsa_search.stop_words import STOP_WORDS

Location = str | PathLike[str]
TagSet = Literal["fine", "coarse", "none"]
TaggerName = Literal["builtin", "flair", "brill", "pretagged"]
WeightingName = Literal["log-entropy", "tfidf", "scaled-frequency"]
SpaceName = Literal["untagged", "tagged"]
SpaceChoice = Literal["auto", "tagged", "untagged"]
Ranking = Literal["hybrid", "latent", "keyword"]
Order = Literal["cosine", "newest", "oldest"]

MAX_FACTORS = 2000
_STOP_LISTS = {"english": STOP_WORDS, "none": ()}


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
        if isinstance(self.stop_words, str):
            if self.stop_words not in _STOP_LISTS:
                raise OptionError(
                    f'stop_words is a list of words, "english" or "none", not {self.stop_words!r}.'
                )
            object.__setattr__(self, "stop_words", _STOP_LISTS[self.stop_words])
        for name in ("stop_words", "include", "exclude"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        check_choice("tags", self.tags, TagSet)
        check_choice("tagger", self.tagger, TaggerName)
        check_choice("weighting", self.weighting, WeightingName)
        check_range(1, MAX_FACTORS, factors=self.factors)
        check_range(0, passage_words=self.passage_words)
        if self.model and self.tagger != "flair":
            raise OptionError("Only the flair tagger takes a model.")
        if self.resolve_pronouns and self.tags == "none":
            raise OptionError("Resolving pronouns needs tags, but tags is none.")

    @property
    def spaces(self) -> dict[SpaceName, TagSet]:
        """Each space of the index, with the tags that its terms carry."""
        if self.tags == "none":
            return {"untagged": "none"}
        return {"untagged": "none", "tagged": self.tags}
