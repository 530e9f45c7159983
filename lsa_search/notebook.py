"""Results as an HTML table, for notebooks."""

from html import escape

from lsa_search.query.snippets import split_at_highlights
from lsa_search.results import Hit, Results


def results_table(results: Results) -> str:
    of_documents = any(isinstance(item, Hit) for item in results)
    columns = ("cosine", "id", "title", "snippet") if of_documents else ("cosine", "term")
    head = "".join(f"<th>{column}</th>" for column in columns)
    rows = "".join(
        "<tr>"
        + "".join(f'<td style="text-align:left">{_cell(item, name)}</td>' for name in columns)
        + "</tr>"
        for item in results
    )
    caption = escape(" ".join([f"{results.query} ({results.space} space)", *results.notes]))
    return f"<table><caption>{caption}</caption><tr>{head}</tr>{rows}</table>"


def _cell(item: Hit, column: str) -> str:
    if column == "cosine":
        return f"{item.cosine:.4f}"
    if column != "snippet":
        return escape(getattr(item, column))
    pieces = split_at_highlights(item.snippet, item.highlights)
    return "".join(f"<mark>{escape(t)}</mark>" if marked else escape(t) for t, marked in pieces)
