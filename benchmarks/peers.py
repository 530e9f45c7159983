"""The engines that lsa-search is compared with, each with its best usual settings.

As a script, builds one peer's index of a corpus: python benchmarks/peers.py NAME CORPUS.jsonl
"""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import orjson

FACTORS = 100


def read_records(path: Path) -> Iterator[dict]:
    with path.open("rb") as file:
        yield from map(orjson.loads, file)


def read_texts(path: Path) -> Iterator[str]:
    """The texts of a BEIR corpus, or of a folder of text files."""
    if path.is_dir():
        return (file.read_text(encoding="utf-8") for file in sorted(path.rglob("*.txt")))
    return (f"{record.get('title', '')}\n\n{record['text']}" for record in read_records(path))


def highest(scores: np.ndarray, top: int) -> np.ndarray:
    best = np.argpartition(scores, -top)[-top:]
    return best[np.argsort(-scores[best])]


def tfidf_vectorizer():
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(min_df=2, stop_words="english", sublinear_tf=True, dtype=np.float32)


class ScikitLearn:
    def __init__(self, texts: Iterable[str]) -> None:
        from sklearn.decomposition import TruncatedSVD
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import Normalizer

        svd = TruncatedSVD(FACTORS, random_state=0)
        self.model = make_pipeline(tfidf_vectorizer(), svd, Normalizer(copy=False))
        self.vectors = self.model.fit_transform(texts)

    def search(self, queries: list[str], top: int) -> list:
        return [highest(row, top) for row in self.model.transform(queries) @ self.vectors.T]


class Gensim:
    """LsiModel over log-entropy weights of stems. PyStemmer stands in for gensim's slow stemmer."""

    def __init__(self, texts: Iterable[str]) -> None:
        import re

        from gensim import corpora, models, similarities
        from gensim.parsing.preprocessing import STOPWORDS
        from Stemmer import Stemmer

        stem, words = Stemmer("english").stemWords, re.compile(r"\w\w+").findall
        self.analyse = lambda text: stem([w for w in words(text.lower()) if w not in STOPWORDS])
        tokens = list(map(self.analyse, texts))
        self.words = corpora.Dictionary(tokens)
        self.words.filter_extremes(no_below=2, no_above=1.0)
        counts = list(map(self.words.doc2bow, tokens))
        self.weights = models.LogEntropyModel(counts)
        weighted = list(self.weights[counts])
        self.lsi = models.LsiModel(weighted, FACTORS, self.words, dtype=np.float32, random_seed=0)
        self.index = similarities.MatrixSimilarity(
            self.lsi[weighted], num_features=FACTORS, corpus_len=len(weighted)
        )
        # Each query would otherwise copy the whole projection, to get it in the order it needs.
        self.projection = np.ascontiguousarray(self.lsi.projection.u[:, :FACTORS])

    def _vector(self, query: str) -> np.ndarray:
        weighted = self.weights[self.words.doc2bow(self.analyse(query))]
        weights = np.array([weight for _, weight in weighted], np.float32)
        return weights @ self.projection[[word for word, _ in weighted]]

    def search(self, queries: list[str], top: int) -> list:
        groups = (queries[start : start + 256] for start in range(0, len(queries), 256))
        scores = (self.index.get_similarities(np.array([*map(self._vector, g)])) for g in groups)
        return [highest(row, top) for rows in scores for row in rows]


class Bm25s:
    backend = "numpy"

    def __init__(self, texts: Iterable[str]) -> None:
        if self.backend == "numpy":
            sys.modules.setdefault("numba", None)  # Its default install has none to import.
        import bm25s
        from Stemmer import Stemmer

        options = {"stopwords": "en", "stemmer": Stemmer("english"), "show_progress": False}
        self.tokenize = lambda texts, **more: bm25s.tokenize(texts, **options, **more)
        self.index = bm25s.BM25(backend=self.backend)
        self.index.index(self.tokenize(texts), show_progress=False)

    def search(self, queries: list[str], top: int) -> list:
        tokens = [words or ["?"] for words in self.tokenize(queries, return_ids=False)]
        threads = 0 if len(queries) == 1 else 2
        return self.index.retrieve(tokens, k=top, show_progress=False, n_threads=threads).documents


class Bm25sNumba(Bm25s):
    backend = "numba"


class MiniLm:
    """Embeds texts as sentence-transformers does: the mean over the first 256 word pieces."""

    NAME = "sentence-transformers/all-MiniLM-L6-v2"
    MAX_TOKENS = 256
    BATCH = 16

    def __init__(self) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer

        # Where the processor has bfloat16, it is much faster than float32.
        dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self.model = AutoModel.from_pretrained(self.NAME).to(dtype).requires_grad_(False)
        tokenizer = AutoTokenizer.from_pretrained(self.NAME)
        self.tokenize = partial(tokenizer, truncation=True, max_length=self.MAX_TOKENS)

    def embed(self, texts: list[str]) -> np.ndarray:
        lengths = self.tokenize(texts, return_length=True).length
        by_length = np.argsort(lengths)  # so that little is padded
        sums = np.empty((len(texts), self.model.config.hidden_size), np.float32)
        for rows in np.split(by_length, range(self.BATCH, len(texts), self.BATCH)):
            inputs = self.tokenize([texts[row] for row in rows], padding=True, return_tensors="pt")
            states = self.model(**inputs).last_hidden_state.float()
            sums[rows] = (states * inputs.attention_mask[:, :, None]).sum(1).numpy()
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


class Bm25sWithMiniLm(Bm25s):
    """BM25 and the cosine of neural embeddings, each over its best score for the query."""

    BM25_SHARE = 0.4

    def __init__(self, texts: Iterable[str]) -> None:
        texts = list(texts)
        self.encoder = MiniLm()
        self.vectors = self.encoder.embed(texts)
        super().__init__(texts)

    def search(self, queries: list[str], top: int) -> list:
        found = []
        tokens = self.tokenize(queries, return_ids=False)
        for words, vector in zip(tokens, self.encoder.embed(queries), strict=True):
            both = self.index.get_scores(words or ["?"]), self.vectors @ vector
            bm25, cosines = (scores / max(scores.max(), 1e-9) for scores in both)
            found.append(highest(self.BM25_SHARE * bm25 + (1 - self.BM25_SHARE) * cosines, top))
        return found


class Tantivy:
    def __init__(self, texts: Iterable[str]) -> None:
        import tantivy
        from tantivy import Filter

        schema = tantivy.SchemaBuilder()
        schema.add_text_field("text", tokenizer_name="english", index_option="freq")
        index = tantivy.Index(schema.build())
        analyser = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        for step in (Filter.lowercase(), Filter.stopword("english"), Filter.stemmer("english")):
            analyser = analyser.filter(step)
        index.register_tokenizer("english", analyser.build())
        self.fill(index, texts)

    def fill(self, index, texts: Iterable[str]) -> None:
        import tantivy

        self.index = index
        writer = self.index.writer(heap_size=1 << 30, num_threads=1)  # One segment is fastest.
        for text in texts:
            writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()

    def search(self, queries: list[str], top: int) -> list:
        parsed = (self.index.parse_query_lenient(query, ["text"])[0] for query in queries)
        return [self.searcher.search(query, top, count=False).hits for query in parsed]


PEERS = {
    "scikit-learn": ScikitLearn,
    "gensim": Gensim,
    "bm25s": Bm25s,
    "bm25s-numba": Bm25sNumba,
    "bm25s+minilm": Bm25sWithMiniLm,
    "tantivy": Tantivy,
}

if __name__ == "__main__":
    PEERS[sys.argv[1]](read_texts(Path(sys.argv[2])))
