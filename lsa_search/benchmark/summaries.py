"""Each result in words, for the head of its report: what was found, and what was compared."""

from typing import NamedTuple

from lsa_search.benchmark.cosines import CosineResult
from lsa_search.benchmark.homographs import HomographResult
from lsa_search.benchmark.lengths import LengthResult
from lsa_search.benchmark.meanings import TOP, MeaningsReport
from lsa_search.benchmark.measures import Difference
from lsa_search.benchmark.retrieval import BASELINE, RetrievalResult
from lsa_search.benchmark.tables import Result

_SPACES = {
    "untagged": "All uses of a word are one term.",
    "fine": "Each word has its Penn tag, so china_nn and china_nnp are two terms.",
    "coarse": "A tag's first two letters count, so _nn and _nnp are one, as are all verb tags.",
}
_PRECISIONS = {
    "MAP": "Mean average precision: how early all the relevant documents come.",
    "P@10": "The share of the first ten results that are relevant.",
}
_P = "How often chance alone would give a difference this large. Below 0.05 counts as clear."


class Summary(NamedTuple):
    heading: str
    finding: str  # whether tags helped, and how surely
    queries: str  # which ones were used
    glossary: dict[str, str]  # the systems, and then the measures


def summary_of(result: Result) -> Summary:
    """What a reader needs before the tables of any `result`."""
    if isinstance(result, CosineResult):
        return _cosines(result)
    if isinstance(result, RetrievalResult):
        return _retrieval(result)
    if isinstance(result, HomographResult):
        return _homographs(result)
    return _lengths(result) if isinstance(result, LengthResult) else _meanings(result)


def _verdict(difference: Difference, subject: str, measure: str) -> str:
    """A sentence on whether the `subject`, such as "Fine tags", changed a `measure`."""
    mean, p = difference.mean, difference.p
    if not (difference.better or difference.worse):
        return f"{subject} made no difference: no query's {measure} changed."
    change = f"they {'raised' if mean > 0 else 'lowered'} {measure} by {abs(mean):.3f}"
    if p is None:
        return f"{subject} made no clear difference: {change}, but one query proves nothing."
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    if not difference.is_significant:
        return f"{subject} made no clear difference: {change}, which may be chance ({chance})."
    outcome = "helped" if mean > 0 else "made results worse"
    return f"{subject} {outcome}: {change}, which is unlikely to be chance ({chance})."


def _cosines(result: CosineResult) -> Summary:
    coarse = result.tags == "coarse"
    which = "that were given" if result.given else "most ambiguous frequent words of the index"
    return Summary(
        "Cosines with tags and without",
        "Cosines cannot show whether tags helped, because they do not say what is relevant. With "
        f"tags, the documents' range of cosines is narrower for {result.narrower('documents')} of "
        f"{len(result.answered('documents'))} queries, and the terms' for "
        f"{result.narrower('terms')} of {len(result.answered('terms'))}.",
        f"This part uses no judgements. Its queries are the {len(result.queries):,} {which}. "
        "In the tagged space, a word without a tag takes its commonest one.",
        {
            "tagged": _SPACES["coarse" if coarse else "fine"],
            "untagged": _SPACES["untagged"],
            "cosine": "How near a result lies to the query in the latent space. 1 is nearest.",
            "range": "A list's highest cosine minus its lowest. The paper found it narrower with "
            "tags.",
        },
    )


def _retrieval(result: RetrievalResult) -> Summary:
    def verdict(tags: str) -> str:
        difference = result.difference(f"{tags}-hybrid", "ndcg@10")
        return _verdict(difference, f"{tags.capitalize()} tags", "nDCG@10")

    whoosh = {BASELINE: "Keyword search by another engine, Whoosh, without tags or factors."}
    return Summary(
        "Judged queries",
        f"{verdict('fine')} {verdict('coarse')} Both are under the default, hybrid ranking.",
        f"This part uses all {len(result.queries):,} judged queries of {result.collection}. "
        "The fine and coarse systems tag every word of a query.",
        _SPACES
        | {
            "latent": "Ranks by the cosine in the latent space alone, as the paper does.",
            "hybrid": "The default ranking. It also counts the query's own words, how close "
            "together they stand, and their meaning in general English.",
        }
        | (whoosh if BASELINE in result.systems else {})
        | {
            "nDCG@10": "How near the first ten results come to the best possible ten, from 0 to 1.",
            **_PRECISIONS,
            "recall@100": "The share of the relevant documents that are among the first hundred.",
            "p": _P,
        },
    )


def _homographs(result: HomographResult) -> Summary:
    tagged, bare = (result.overall(side)["recall"] for side in ("tagged", "bare"))
    return Summary(
        "One use of a word",
        f"{_verdict(result.precision_gain(), 'Tags', 'precision')} "
        f"Recall is {tagged:.1%} with a tag, and {bare:.1%} without.",
        f"This part uses {len(result.queries):,} queries: each word class of the "
        f"{result.words:,} words that have several in the gold tags.",
        {
            "tagged": "A keyword search for a word with its class, such as book_verb.",
            "bare": "The same search for the word alone.",
            "precision": "The share of the sentences found that have the word in that class.",
            "recall": "The share of such sentences that are found.",
            "p": _P,
        },
    )


def _lengths(result: LengthResult) -> Summary:
    shortest, whole = result.lengths[0], result.lengths[-1]
    subjects = {"In whole documents, fine tags": whole}
    if shortest is not whole:
        subjects[f"In texts of {shortest.words:,} words, fine tags"] = shortest
    verdicts = (_verdict(n.against_untagged("fine", "map"), s, "MAP") for s, n in subjects.items())
    return Summary(
        "Short and long texts",
        f"{' '.join(verdicts)} This test overstates how sure a difference is.",
        f"This part uses each of the {result.documents:,} documents as a query, by latent cosine. "
        "The others with its label are relevant.",
        _SPACES | _PRECISIONS | {"p": _P},
    )


def _meanings(result: MeaningsReport) -> Summary:
    finding = "The index has too few common nouns for this test."
    if result.pairs:
        finding = (
            f"Meanings put {result.mean('accuracy'):.1%} of the occurrences with the right word, "
            f"where one meaning for all would put {result.mean('baseline'):.1%}. "
            "Tags have no part in this test."
        )
    return Summary(
        "Meanings of a word",
        finding,
        f"This part uses {len(result.pairs):,} pairs of unrelated nouns. Each pair is merged into "
        "one word, whose meanings should tell the two apart.",
        {
            "accuracy": "The share of occurrences whose meaning is mostly of their own word.",
            "baseline": "The share of the commoner word.",
            "P@10": f"The share of the first {TOP} results for a meaning that have the right word.",
        },
    )
