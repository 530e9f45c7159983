"""The time of queries beside the peers', with each index open and its code compiled.

python benchmarks/queries.py CORPUS.jsonl [INDEX]. Without INDEX, one is built.
"""

import gc
import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np
import tantivy
from measuring import report, seconds_of, section
from peers import PEERS, Tantivy, read_records, read_texts

from lsa_search import Index, tag
from lsa_search.search.kernels.keywords import find_words
from lsa_search.search.kernels.top import FEW_MATCHES, are_related
from lsa_search.search.kernels.vectors import english_vector
from lsa_search.search.query.parsing import parse
from lsa_search.search.ranking import Answer, answer, first_of_each_group
from lsa_search.search.search import Search

TOP = 20


class FullTantivy(Tantivy):
    """With positions, stop words and stored text, as phrases and snippets need."""

    def __init__(self, texts) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", stored=True, tokenizer_name="en_stem")
        self.schema = builder.build()
        self.fill(tantivy.Index(self.schema), texts)

    def prefix(self, start: str) -> list:
        query = tantivy.Query.regex_query(self.schema, "text", f"{start}.*")
        return self.searcher.search(query, TOP, count=False).hits

    def fuzzy(self, word: str) -> list:
        query = tantivy.Query.fuzzy_term_query(self.schema, "text", word, distance=2)
        return self.searcher.search(query, TOP, count=False).hits

    def snippets(self, text: str) -> Callable[[], list]:
        query = self.index.parse_query_lenient(text, ["text"])[0]
        hits = self.searcher.search(query, TOP, count=False).hits

        def make() -> list:
            maker = tantivy.SnippetGenerator.create(self.searcher, query, self.schema, "text")
            return [maker.snippet_from_doc(self.searcher.doc(at)).fragment() for _, at in hits]

        return make


def milliseconds(work: Callable, inputs: list) -> list[float]:
    """Each input's time, in a second pass over them all."""
    for each in inputs:
        work(each)
    return [1000 * seconds_of(partial(work, each)) for each in inputs]


def compare(what: str, ours: list[float], name: str, theirs: list[float], most: float = 0) -> None:
    for average in (median, mean):
        report(f"{what}, {average.__name__}", average(ours), name, average(theirs), "ms", most)


def ids(index: Index, query: str, **options) -> list[str]:
    return [hit.id for hit in index.search(query, top=TOP, **options)]


def plain_queries(index: Index, corpus: Path, short: list[str], long: list[str]) -> None:
    section("Queries, top 20")
    names = ("gensim", "bm25s-numba", "bm25s", "tantivy")
    engines = {name: PEERS[name](read_texts(corpus)) for name in names}
    gc.freeze()  # Or every collection would walk through the other engines' objects.
    literal = partial(ids, index, literal=True)
    for kind, queries, most in (("1 to 4 words", short, 3), ("25 words", long, 1 / 2)):
        peers = {
            name: milliseconds(lambda query, e=engine: e.search([query], TOP), queries)
            for name, engine in engines.items()
        }
        ours = milliseconds(literal, queries)
        for name in names:
            compare(kind, ours, name, peers[name], most * (name == "tantivy"))
        tagged = milliseconds(literal, list(map(tag, queries)))
        compare(f"{kind}, tagged", tagged, "tantivy", peers["tantivy"], most * (queries is short))
        rival = min(("tantivy", "bm25s-numba"), key=lambda name: median(peers[name]))
        keyword = milliseconds(partial(literal, rank="keyword"), queries)
        compare(f"{kind}, `--rank keyword`", keyword, rival, peers[rival], 1)
        batch = seconds_of(lambda q=queries: [hits.ranking() for hits in index.search_many(q)], 3)
        for name, share in (("gensim", 1 / 10), ("bm25s", 1 / 5)):
            theirs = seconds_of(partial(engines[name].search, queries, TOP), 3)
            report(f"1,000 of {kind}", batch, name, theirs, "s", share)


def operators(index: Index, corpus: Path, short: list[str]) -> None:
    section("Phrases, prefixes, misspellings and snippets")
    peer, words = FullTantivy(read_texts(corpus)), [q.split()[0].lower() for q in short]
    words = [word for word in words if len(word) > 5 and word.isascii() and word.isalpha()][:100]
    phrases = ['"of china" trade', *(f'"of {word}" history' for word in words)]
    ours = milliseconds(partial(ids, index), phrases)
    required = [f"+{phrase}" for phrase in phrases]
    compare("A phrase", ours, "tantivy", milliseconds(lambda q: peer.search([q], TOP), required), 3)
    starts = ["chin", *(word[:4] for word in words)]
    ours = milliseconds(lambda start: ids(index, f"{start}*"), starts)
    compare("A prefix", ours, "tantivy", milliseconds(peer.prefix, starts), 3)
    slips = [f"{word[:3]}q{word[3:]}" for word in words]
    ours = milliseconds(lambda slip: index.search(slip).suggestions, slips)
    compare("A misspelling", ours, "tantivy", milliseconds(peer.fuzzy, slips), 3)
    for _ in range(2):  # As everywhere, the second pass counts.
        lists = (index.search(query, literal=True) for query in short[:300])
        ours = [1000 * seconds_of(lambda h=hits: [hit.snippet for hit in h]) for hits in lists]
    theirs = milliseconds(lambda make: make(), list(map(peer.snippets, short[:300])))
    compare("20 snippets", ours, "tantivy", theirs, 1)


def listable(found: Answer) -> np.ndarray:
    """A mask of the passages that the ranking admits: those with a word, and the related ones."""
    search = found.search
    index, asked, matching = search.index, search.asked, search.passages_with_words
    if np.count_nonzero(matching) >= FEW_MATCHES:
        return matching
    frequencies = find_words(index.keywords, asked.words).document_frequencies
    own = english_vector(index.english, asked.words, frequencies)
    vectors, passages = (found.latent, found.english), np.arange(len(matching))
    return matching | are_related(index, asked, vectors, own, passages)


def agreement(index: Index, queries: list[str]) -> float:
    """The share of a full scan's top 20 that the search lists. One that ties the last counts."""
    reader, listed = index.reader, []
    groups = reader.relations.threads[reader.corpus.document_of]
    for query in queries:
        found = answer(Search(reader, parse(query, reader, literal=True)), TOP)
        if len(found.passages):
            passages = np.flatnonzero(listable(found))
            cosines = found.parts(passages).sum(axis=1)
            order = np.argsort(-cosines, kind="stable")
            best = order[first_of_each_group(groups[passages[order]])[:TOP]]
            ties = np.isclose(cosines[best], found.cosines[-1], rtol=0, atol=1e-6)
            listed += list(np.isin(groups[passages[best]], groups[found.passages]) | ties)
    return np.mean(listed)


def main(corpus: Path, index: Index) -> None:
    index.warm_up()
    records = random.Random(0).sample(list(read_records(corpus)), 2000)
    short = [record["title"] for record in records if len(record["title"].split()) <= 4][:1000]
    long = [" ".join(record["text"].split()[:25]) for record in records[:1000]]
    plain_queries(index, corpus, short, long)
    operators(index, corpus, short)
    for kind, queries in (("1 to 4 words", short), ("25 words", long)):
        share = agreement(index, queries)
        verdict = "met" if share >= 0.99 else "missed"
        print(f"\nTop 20 as in a full scan, {kind}: {share:.1%} (at least 99%: {verdict})")


if __name__ == "__main__":
    source = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        main(source, Index.open(sys.argv[2]) if sys.argv[2:] else Index.build(source, scratch))
