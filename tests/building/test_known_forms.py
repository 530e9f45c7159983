import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_search.building import known_forms
from lsa_search.reader.lexicon import Lexicon
from lsa_search.settings import Settings
from lsa_search.store.tables import flatten

FORMS = ["Otters", "otters", "the", "THE", ",", "Café", "U.S.", "1,000", "colours", "ß", "\ud800"]


@pytest.mark.parametrize("enough", [4, 100])
@given(st.lists(st.lists(st.sampled_from(FORMS), unique=True), max_size=5))
def test_earlier_shards_change_nothing(enough, shards):
    known = known_forms.KnownForms(Settings())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(known_forms, "ENOUGH_FORMS", enough)
        for forms in shards:
            lexicon, rows = known.look_up(forms)
            found = flatten(lexicon.gather(rows))
            for name, expected in flatten(Lexicon.of(forms, known.analyzer)).items():
                assert found[name].tolist() == expected.tolist()
