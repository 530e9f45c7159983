"""The keyword baseline: a Whoosh index, ranked by BM25F."""

from collections import Counter
from collections.abc import Iterable, Iterator

from whoosh import analysis, fields, query, scoring
from whoosh.filedb.filestore import FileStorage

from lsa_search.schema import Document
from lsa_search.stop_words import STOP_WORDS


class WhooshBaseline:
    """Porter stems, this package's stop words with Whoosh's own, and any word may match."""

    def __init__(self, documents: Iterable[Document], folder: str) -> None:
        stop_words = analysis.STOP_WORDS.union(STOP_WORDS)
        self._analyser = analysis.StemmingAnalyzer(stoplist=stop_words, minsize=1, cachesize=-1)
        schema = fields.Schema(text=fields.TEXT(self._analyser, phrase=False))
        self._index = FileStorage(folder).create_index(schema)
        self._ids = []  # One writer numbers the documents in the order that it gets them.
        with self._index.writer(limitmb=256) as writer:
            for document in documents:
                writer.add_document(text=document.heading + document.text)
                self._ids.append(document.id)

    def rankings(self, texts: Iterable[str], top: int) -> Iterator[dict[str, float]]:
        with self._index.searcher(weighting=scoring.BM25F()) as searcher:
            for text in texts:
                counts = Counter(token.text for token in self._analyser(text))
                any_word = query.Or([query.Term("text", w, boost=n) for w, n in counts.items()])
                found = searcher.search(any_word, limit=top).items()
                yield {self._ids[number]: score for number, score in found}
