from itertools import groupby, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsa_search.taggers.capitals import lower_capitals
from lsa_search.text.tokens import Tokens


def lowered(runs):
    tokens = lower_capitals(Tokens.from_words(runs))
    return [[tokens.forms[n] for n in tokens.ids[a:b]] for a, b in pairwise(tokens.runs)]


def slowly_lowered(run):
    result = []
    for has_small, group in groupby(run, lambda word: any(map(str.islower, word))):
        stretch = list(group)
        pairs = sum(a.isupper() and b.isupper() for a, b in pairwise(stretch))
        whole = stretch == run and sum(map(str.isupper, run)) > 1
        lower = not has_small and (pairs >= 3 or whole)
        result += [word.lower() if lower else word for word in stretch]
    return result


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("THE SPRING BROKE .", "the spring broke ."),
        ("APOLLO 11 LANDS", "apollo 11 lands"),
        ("It said DO NOT OPEN THIS on the lid", "It said do not open this on the lid"),
        ("NATO", "NATO"),
        ("The US NAVY sailed", "The US NAVY sailed"),
        ("on NBC , CBS , ABC , CNN , BBC", "on NBC , CBS , ABC , CNN , BBC"),
    ],
)
def test_shouting_is_lowered_and_acronyms_are_not(text, expected):
    assert lowered([text.split()]) == [expected.split()]


WORDS = st.sampled_from(["A", "UN", "ÉTÉ", "B2", "the", "Paris", "iPod", ",", "7", "中", ""])


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.lists(WORDS, max_size=12), max_size=5))
def test_agrees_with_a_loop_over_each_run(runs):
    assert lowered(runs) == [slowly_lowered(run) for run in runs]
