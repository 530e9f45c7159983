import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ir_measures import AP, IPrec, P, R, nDCG
from scipy.stats import ttest_rel

from lsa_search.benchmark.measures import RECALL_LEVELS, Difference, evaluate
from lsa_search.export.trec import write_run

ORACLES = {"ndcg@10": nDCG @ 10, "map": AP, "p@10": P @ 10, "recall@100": R @ 100}

queries = st.sampled_from("abcd")
documents = st.sampled_from([*map(str, range(12)), "é", "Z", "z"])
# Some tie outright, some once printed, and some only in single precision.
scores = st.sampled_from([0.1, 0.5, 0.50000001, 0.5000001, 0.9, 17.0, 17.0000002, 17.00001])


def assert_as_ir_measures(run, qrels, path):
    write_run(path, run.items())
    levels = [IPrec @ float(level) for level in RECALL_LEVELS]
    expected = ir_measures.pytrec_eval.calc_aggregate(
        [*ORACLES.values(), *levels],
        qrels,
        ir_measures.read_trec_run(path.read_text("utf-8") + "\n"),
    )
    found = evaluate(run, qrels)
    assert found.means() == pytest.approx({name: expected[m] for name, m in ORACLES.items()})
    assert found.curve == pytest.approx([expected[level] for level in levels])


@given(
    run=st.dictionaries(queries, st.dictionaries(documents, scores)),
    qrels=st.dictionaries(
        queries, st.dictionaries(documents, st.integers(0, 3), min_size=1), min_size=1
    ),
)
def test_measures_are_those_of_ir_measures(tmp_path_factory, run, qrels):
    assert_as_ir_measures(run, qrels, tmp_path_factory.getbasetemp() / "short.run")


def test_long_rankings_and_negative_grades(tmp_path):
    random = np.random.default_rng(0)

    def some(count, values):
        return dict(zip(map(str, random.permutation(400)[:count]), values.tolist(), strict=True))

    run = {str(q): some(300, random.random(300).round(2)) for q in range(30)}
    qrels = {str(q): some(5 + 3 * q, random.integers(-1, 3, 5 + 3 * q)) for q in range(30)}
    assert_as_ir_measures(run, qrels, tmp_path / "long.run")


def test_difference_is_a_paired_t_test():
    ours, theirs = np.random.default_rng(1).random((2, 25))
    found = Difference.of(ours, theirs)
    assert found.p == pytest.approx(ttest_rel(ours, theirs).pvalue)
    assert found.mean == pytest.approx(ours.mean() - theirs.mean())
    assert (found.better, found.worse) == ((ours > theirs).sum(), (ours < theirs).sum())


@pytest.mark.parametrize(("gains", "p"), [([0, 0], 1), ([0.5, 0.5], 0), ([0.5], None)])
def test_differences_without_variance(gains, p):
    assert Difference.of(np.array(gains), np.zeros(len(gains))).p == p
