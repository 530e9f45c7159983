import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from Stemmer import Stemmer

from lsa_search.text.stems import stems_of

SAME = """
    colour color colours coloured colourful, neighbourhood neighborhood, favourite favorites,
    organise organize organised organisation organizations organisers organisational,
    generalise generalize generalisation, tokenise tokenize tokeniser, recognisable recognizable,
    analyse analyze analysed analysis analyses, paralyse paralyze, centre center centred centring,
    metre meters, kilometres kilometer, fibre fiber, theatre theater, manoeuvre maneuvers,
    catalogue catalog catalogued, dialogue dialog, analogue analog, defence defense,
    licence license, practise practice, travelled traveled, counsellor counselor,
    fuelled fueled, fulfil fulfill, enrolment enrollment, skilful skillful, grey gray greys,
    haemoglobin hemoglobin, foetus fetus foetuses, paediatric pediatrics, oestrogen estrogen,
    leukaemia leukemia, anaesthesia anesthesia, diarrhoea diarrhea, ischaemic ischemic,
    programme program programmes programming, judgement judgment, sulphur sulfur, mould mold,
    aluminium aluminum, ageing aging, sceptical skeptical, tyre tires,
    bus buses busses, gas gases, virus viruses, lens lenses, status statuses, bias biases biased,
    alias aliases aliased, atlas atlases, canvas canvases, iris irises, plus pluses,
    crisis crises, thesis theses, hypothesis hypotheses, diagnosis diagnoses diagnosed,
    o'donnell odonnell o'donnell's, o'clock oclock, ma'am maam, hawai'i hawaii
"""
DIFFERENT = """
    four for, tour tor, pour pore, flour floor, scour score, acre acer, timbre timber, prise prize,
    shoe she, poet pet, aerial erial, aero eros, loess less, filled filed, caller caler,
    lens len, theses these, basis base, axis axe, tenses ten, buses use, news new,
    we'll well, can't cant, i'd id, we're were, she'll shell, won't wont, 5'10 510
"""
UNTOUCHED = "advise surprise exercise promise supervise expertise acre genre hour misses marches"


@pytest.mark.parametrize("words", [group.split() for group in SAME.split(",")], ids=" ".join)
def test_the_forms_of_a_word_share_a_stem(words):
    assert len(set(stems_of(words))) == 1


@pytest.mark.parametrize("words", [pair.split() for pair in DIFFERENT.split(",")], ids=" ".join)
def test_words_that_only_look_like_variants_stay_apart(words):
    assert len(set(stems_of(words))) == 2


def test_other_words_keep_their_snowball_stems():
    words = UNTOUCHED.split()
    assert stems_of(words) == Stemmer("english").stemWords(words)


def test_punctuation_and_no_words():
    assert stems_of([]) == []
    assert stems_of(["", "o'hara", ""]) == ["", "ohara", ""]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abelostu'1é", max_size=6), max_size=6))
def test_a_stem_does_not_depend_on_the_other_words(words):
    assert stems_of(words) == [stems_of([word])[0] for word in words]
