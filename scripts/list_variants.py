"""Write the tables with which lsa_search/text/stems.py joins the spellings of a word.

python scripts/list_variants.py /usr/share/dict

The folder holds the word lists of Debian's wbritish and wamerican, each also as -large and -huge,
and of wamerican-insane. Rules propose that two words are one; the lists say whether they are.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from Stemmer import Stemmer

from lsa_search.text.stems import VARIANTS

snowball = Stemmer("english").stemWord

# From British to American. They propose too much (four, for): a pair counts only if one of its
# words is missing from the other country's list.
RULES = [
    (r"(?<=...)is(?=e|ing|a[bnt])", "iz"),
    (r"(?<=l)ys(?=e|ing|ab)", "yz"),
    (r"(?<=..)our", "or"),
    (r"(?<=..[bcghtv])re(?!d$|tis|tiz)", "er"),
    (r"(?<=..[bcghtv])r(?=ed$|ing)", "er"),
    (r"(?<=..)ogue(?!d$)", "og"),
    (r"(?<=..)ogu(?=ed$|ing|er)", "og"),
    (r"(?<=..)ence", "ense"),
    (r"(?<=..[aeiou])ll(?=e[dnr]|est|ing|o[ru]|ist|ab)", "l"),
    (r"(?<=..[aio])l(?=s?$|ment|ful)", "ll"),
    (r"[ao]e(?=[a-z]{2})(?!ing|r)", "e"),
    (r"(?<=[dl])ge(?=ment)", "g"),
]
# These need no such evidence: any listed word that they turn into a listed word is a variant.
SURE_RULES = [
    (r"(?<=...)is(?=ation)", "iz"),
    (r"grey(?!hound)", "gray"),
    (r"haem", "hem"),
    (r"paed", "ped"),
    (r"aemi", "emi"),
    (r"rrhoe", "rrhe"),
    (r"sulph", "sulf"),
    (r"^foet", "fet"),
    (r"mould", "mold"),
    (r"^moult", "molt"),
    (r"plough", "plow"),
    (r"^sceptic", "skeptic"),
    (r"^practis", "practic"),
    (r"manoeuvr(?:e(?!d))?", "maneuver"),
    (r"(?<=gram)me(?=s?$)", ""),
    (r"^aero(?=plane|foil)", "air"),
    (r"^licenc", "licens"),
    (r"^(ana|dia)logue", r"\1log"),
    (r"^cypher", "cipher"),
    (r"(?<=conne|infle)xion", "ction"),
    (r"^carburett[eo]", "carbureto"),
    (r"^aluminium", "aluminum"),
    (r"^artefact", "artifact"),
    (r"^jewellery", "jewelry"),
    (r"^moustache", "mustache"),
    (r"^pyjama", "pajama"),
    (r"^cos(?=y$|ier$|iest$|ily$|iness$)", "coz"),
    (r"^tyre(?=s?$)", "tire"),
    (r"^ageing", "aging"),
    (r"^archaeo", "archeo"),
    (r"^yoghurt", "yogurt"),
    (r"^mollusc(?=s?$)", "mollusk"),
    (r"^speciality", "specialty"),
    (r"^specialities", "specialties"),
    (r"(?<=judg)e(?=ment)", ""),
]
# Plurals that the rules leave, because they look like the plural of another word.
PLURALS = {"theses": "thesis", "busses": "bus", "gasses": "gas"}
NO_VARIANTS = {"caesar", "caesars", "taegu", "loess", "loesses"}  # not "cesar" or "less"
SHORTEST_RARE_WORD = 8
SHORTEST_STEM = 5  # A shorter one may also be an abbreviation, so its words are listed one by one.
SHORTEST_VERB_ROOT = 5  # "basis" is not a form of "based".


@dataclass(frozen=True)
class WordLists:
    common: set[str]  # in the smallest lists
    usual: set[str]  # in the large lists
    every: set[str]  # in the huge lists, whose short words are often other words' abbreviations
    names: set[str]  # the common capitalised words, in lower case
    only_british: set[str]  # in a British list, and not in the American one of that size
    only_american: set[str]
    ize_verbs: set[str]

    def is_distinctive(self, word: str) -> bool:
        """Whether a text that has these letters is likely to mean this word."""
        return word in self.usual or len(word) >= SHORTEST_RARE_WORD


def read_lists(folder: Path) -> WordLists:
    def read(name: str, pattern: str = "[a-z]+") -> set[str]:
        lines = (folder / name).read_text(encoding="utf-8").split()
        return set(map(str.lower, filter(re.compile(pattern).fullmatch, lines)))

    sizes = [
        (read(f"british-english{size}"), read(f"american-english{size}"))
        for size in ("", "-large", "-huge")
    ]
    return WordLists(
        common=set.union(*sizes[0]),
        usual=set.union(*sizes[1]),
        every=set.union(*sizes[-1]),
        names=read("american-english", "[A-Z][a-z]+"),
        only_british=set.union(*(british - american for british, american in sizes)),
        only_american=set.union(*(american - british for british, american in sizes)),
        ize_verbs=read("american-english-insane", "[a-z]{4,}ize"),
    )


def respellings(word: str, rules: list[tuple[re.Pattern, str]]) -> list[str]:
    """What any choice of the rules makes of the word, the most changed first."""
    found = [word]
    for pattern, replacement in rules:
        if pattern.search(word):
            found += [pattern.sub(replacement, form) for form in found]
    return [form for form in reversed(found) if form != word]


def american_spellings(lists: WordLists) -> Iterator[tuple[str, str]]:
    """Pairs of a British word and its American spelling."""
    rules, sure_rules = ([(re.compile(a), b) for a, b in r] for r in (RULES, SURE_RULES))
    for word in sorted(lists.every):
        if word in NO_VARIANTS or not lists.is_distinctive(word):
            continue
        proven = [
            form
            for form in respellings(word, rules)
            if word in lists.only_british or form in lists.only_american
        ]
        listed = [form for form in proven + respellings(word, sure_rules) if form in lists.every]
        if listed:
            yield word, listed[0]


def ise_spellings(lists: WordLists) -> Iterator[tuple[str, str]]:
    """The same for verbs that are listed only with -ize, as new ones are: tokenise."""
    for verb in sorted(lists.ize_verbs):
        if (root := verb.removesuffix("ize")) + "ise" not in lists.every:
            yield root + "ise", verb


def plural_stems(lists: WordLists) -> Iterator[tuple[str, str]]:
    """Pairs of a word and its stem, for the nouns in -s that Snowball parts from their plurals."""
    for word in sorted(filter(lists.is_distinctive, lists.every)):
        if word.endswith("sis") and (root := word[:-2]) + "es" in lists.every:
            if len(root) >= SHORTEST_VERB_ROOT and root + "ed" in lists.common:
                yield word, snowball(root + "ed")  # diagnosis, diagnosed, diagnoses
            elif not {root, root + "e"} & lists.common:  # not "misses" or "bases"
                yield root + "es", snowball(word)
        elif re.fullmatch(r".+[^se]s", word) and word + "es" in lists.usual:
            if word + "e" in lists.common or snowball(word) == snowball(word + "es"):
                continue  # "tenses" is not the plural of "tens".
            if word[:-1] not in lists.common:
                forms = {word + ending for ending in ("", "es", "ed", "ing")}
                yield from ((form, word) for form in sorted(forms & lists.every))
            elif word + "es" in lists.common and len(word) >= SHORTEST_STEM:
                yield word + "es", snowball(word)  # "summons" must stay with "summon".
    for plural, singular in PLURALS.items():
        yield plural, snowball(singular)


def wanted_stems(lists: WordLists) -> dict[str, str]:
    """The right stem of each word that has a variant."""
    american = dict(chain(american_spellings(lists), ise_spellings(lists)))
    plurals = dict(plural_stems(lists))

    def stem_of(word: str) -> str:
        if word in american:
            return stem_of(american[word])
        if word.endswith("lysis") and (verb := word[:-3] + "ze") in lists.every:
            return snowball(verb)  # Its plural is also the British verb: analyses.
        return plurals.get(word, snowball(word))

    return {word: stem_of(word) for word in {*american, *american.values(), *plurals}}


def tables(lists: WordLists) -> tuple[dict[str, str], dict[str, str]]:
    """Corrections by Snowball's stem, which also reach unlisted forms, and by spelling."""
    wanted = wanted_stems(lists)
    families = defaultdict(list)
    for word in sorted(lists.every | lists.names | wanted.keys()):
        families[snowball(word)].append(word)
    by_stem, by_spelling = {}, {}
    for stem, words in families.items():
        votes = Counter(wanted[word] for word in words if word in wanted)
        if not votes:
            continue
        others = [word for word in words if word not in wanted and word not in lists.only_british]
        is_shared = len(stem) < SHORTEST_STEM or any(
            word in lists.usual or word in lists.names for word in others
        )
        most = stem if is_shared else votes.most_common(1)[0][0]
        if most != stem:
            by_stem[stem] = most
        by_spelling |= {word: wanted[word] for word in words if wanted.get(word, most) != most}
    return by_stem, by_spelling


def main(folder: Path) -> None:
    for name, table in zip(("stems.txt", "spellings.txt"), tables(read_lists(folder)), strict=True):
        lines = [f"{written} {stem}\n" for written, stem in sorted(table.items())]
        (VARIANTS / name).write_text("".join(lines), encoding="utf-8")
        print(f"{name}: {len(lines):,} entries")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
