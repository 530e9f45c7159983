"""Make the rarer word class of a homograph common enough to learn.

Search needs "a can of beans" and "a china teapot" more than their share of running text suggests.
"""

from dataclasses import replace

import numpy as np
from corpus import Corpus

from lsa_search.text.tags import CODES, TAGS

CONTENT_TAGS = ("NN", "NNS", "VB", "VBP", "VBZ", "VBD")
TARGET_SHARE = 0.2  # of the word's occurrences in any case
LEAST_SEEN = 3  # fewer may be the teacher's mistakes
MOST_COPIES = 25  # of each real occurrence
COMMONEST_HOST = 3e-4  # of all tokens: commoner verbs are auxiliaries, which fit other slots


def tag_counts(corpus: Corpus) -> np.ndarray:
    """(forms, tags), from each token's likeliest tag."""
    counts = np.zeros((len(corpus.tokens.forms), len(TAGS)), int)
    np.add.at(counts, (corpus.tokens.ids, corpus.codes[:, 0]), 1)
    return counts


def without_sloppy_names(corpus: Corpus) -> Corpus:
    """In edited text, a common noun without a capital is no name, whatever web text suggests."""
    counts = tag_counts(corpus)
    lower = np.array([form.islower() for form in corpus.tokens.forms])
    common = lower & (3 * counts[:, CODES["NN"]] >= counts[:, CODES["NNP"]].clip(1))
    wrong = common[corpus.tokens.ids, None] & (corpus.codes == CODES["NNP"])
    return replace(corpus, codes=np.where(wrong, np.uint8(CODES["NN"]), corpus.codes))


def implied_verbs(forms: list[str], counts: np.ndarray) -> np.ndarray:
    """Counts of a noun's present-tense uses, implied by its participles: "ducked" for "duck"."""
    numbers = {form: number for number, form in enumerate(forms)}
    participles = counts[:, [CODES["VBG"], CODES["VBN"], CODES["VBD"]]].sum(1)
    implied = np.zeros_like(counts)
    for number in np.flatnonzero(counts.argmax(1) == CODES["NN"]):
        noun = forms[number]
        stem = noun.removesuffix("e")
        if (noun + "e" if stem == noun else stem) in numbers:
            continue  # "caring" says nothing of "car"
        inflected = (numbers.get(stem + ending) for ending in ("ing", "ed"))
        if any(participles[other] for other in inflected if other is not None):
            implied[number, [CODES["VB"], CODES["VBP"]]] = LEAST_SEEN
            if noun + "s" in numbers:
                implied[numbers[noun + "s"], CODES["VBZ"]] = LEAST_SEEN
    return implied


def with_rare_uses(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """Write each word over others that have its rare tag, until that tag has its target share."""
    forms, ids = corpus.tokens.forms, corpus.tokens.ids.copy()
    counts = tag_counts(corpus)
    _, words = np.unique(np.array([form.lower() for form in forms], object), return_inverse=True)
    totals = np.bincount(words, counts.sum(1))[words]
    counts = np.maximum(counts, implied_verbs(forms, counts))
    plain = np.array([form.islower() and form.isalpha() and len(form) > 2 for form in forms])
    is_host = (plain & (totals < COMMONEST_HOST * len(ids)))[ids] & (corpus.shares[:, 0] > 0.95)
    for tag in CONTENT_TAGS:
        seen = counts[:, CODES[tag]]
        same_class = [name[:2] == tag[:2] and not name.startswith("NNP") for name in TAGS]
        class_seen = counts[:, same_class].sum(1).clip(1)
        growth = np.minimum(TARGET_SHARE * totals / class_seen, MOST_COPIES) - 1
        attested = plain & (seen >= LEAST_SEEN) & (1000 * seen >= totals)
        guests = np.repeat(np.arange(len(forms)), (attested * seen * growth.clip(0)).astype(int))
        hosts = np.flatnonzero(is_host & (corpus.codes[:, 0] == CODES[tag]))
        size = min(len(guests), len(hosts) // 4)
        ids[random.choice(hosts, size, replace=False)] = random.permutation(guests)[:size]
    return replace(corpus, tokens=replace(corpus.tokens, ids=ids))
