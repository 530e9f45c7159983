"""The command that lists terms."""

from lsa_search.cli.options import IndexOption, JsonFlag, TopOption, name_of, opened
from lsa_search.cli.output import print_json, table
from lsa_search.cli.searching import (
    CsvFlag,
    QueryArgument,
    SpaceOption,
    introduce,
    joined,
    print_csv,
)
from lsa_search.search.neighbours import Term


def terms(
    query: QueryArgument,
    top: TopOption = 20,
    space: SpaceOption = "auto",
    index: IndexOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Find the terms that lie nearest to a query, by latent cosine.

    Example: lsa-search terms spring_verb
    """
    text = joined(query)
    with opened(index) as found:
        nearest = found.terms(text, top=top, space=space)
        if as_json:
            return print_json({"index": name_of(found), **nearest.to_dict()})
        introduce(found, nearest, "term", "latent cosine")
        if as_csv:
            print_csv(nearest, Term)
        elif nearest:
            table(("cosine", "term"), ((t.cosine, t.term) for t in nearest), header=False)
        return None
