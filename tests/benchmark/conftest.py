import json

import pytest

from lsa_search.demo import LIBRARY

# Model-written queries. Model-labelled: the demo's folder of that name is relevant.
TOPICS = {
    "china": "How does China trade and travel?",
    "porcelain": "Washing AND mending fine china",
    "russia": "rivers and cities of Russia",
    "spring": "When cats spring",
}


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    """The demo library in the BEIR layout, with the odd cases that real collections have."""
    folder = tmp_path_factory.mktemp("judged") / "topics"
    (folder / "qrels").mkdir(parents=True)
    files = sorted(LIBRARY.rglob("*.md"))
    texts = {f"{file.parent.name} {file.stem}": file.read_text("utf-8") for file in files}
    texts["a copy"] = texts["russia moscow"]
    queries = TOPICS | {"no results": "the zyzzyva", "unjudged": "lake", "hopeless": "bear"}
    judgements = [
        (topic, name, 1 + len(name) % 2)
        for topic in TOPICS
        for name in texts
        if name.startswith(topic)
    ]
    judgements += [("no results", "a copy", 1), ("hopeless", "a copy", 0), ("lost", "a copy", 1)]
    judgements.append(("china", "not in the corpus", 1))
    for name, records in {"corpus": texts, "queries": queries}.items():
        lines = (json.dumps({"_id": key, "text": text}) for key, text in records.items())
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    rows = [("query-id", "corpus-id", "score"), *judgements]
    (folder / "qrels/test.tsv").write_text("".join(f"{q}\t{d}\t{g}\n" for q, d, g in rows))
    return folder
