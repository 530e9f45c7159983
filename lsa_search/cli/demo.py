"""The command that shows what tags are for."""

import shlex
import shutil
from itertools import zip_longest

from lsa_search.cli.options import JsonFlag, NewIndexOption
from lsa_search.cli.output import (
    heading,
    note,
    on_terminal,
    print_json,
    progress_bar,
    table,
    truncated,
)
from lsa_search.demo import LIBRARY
from lsa_search.index import Index
from lsa_search.results import Hit
from lsa_search.store.names import DEMO, find_index, folder_of, is_of

_QUERIES = {"china": "any use", "china_nnp": "proper noun", "china_nn": "common noun"}


def demo(index_name: NewIndexOption = None, as_json: JsonFlag = False) -> None:
    """Index the bundled articles, and show china beside china_nnp and china_nn.

    Example: lsa-search demo
    """
    # Only an earlier demo is replaced, even one from another installation's path.
    folder = folder_of(index_name or DEMO)
    earlier = is_of(folder, LIBRARY.parts[-3:])
    with progress_bar() as progress:
        built = Index.build(LIBRARY, folder, replace=earlier, progress=progress)
    answers = {query: built.search(query, top=8) for query in _QUERIES}
    if as_json:
        return print_json({query: hits.to_dict() for query, hits in answers.items()})
    heading(f"Built {folder} from {len(built)} articles. A tag picks one use of a word:")
    print()
    columns = [f"{query} ({use})" for query, use in _QUERIES.items()]
    table(columns, zip_longest(*(map(_line, hits) for hits in answers.values())))
    print()
    for query in list(_QUERIES)[1:]:
        print(f"Nearest to {query}:", *(term for term, _ in built.terms(query, top=6)[1:]))
    is_default = not index_name and find_index(None) == folder
    where = "" if is_default else f" --index {shlex.quote(index_name or DEMO)}"
    return note(
        f"\nTry:  lsa-search search china_nnp{where}\n      lsa-search terms spring_verb{where}"
        f"\n      lsa-search compare china{where}\n      lsa-search serve --open{where}"
        "\n      lsa-search build YOUR_FOLDER"
    )


def _line(hit: Hit) -> str:
    room = max(shutil.get_terminal_size().columns // 3 - 7, 10) if on_terminal() else 80
    return f"{hit.cosine:.2f} {truncated(hit.title, room)}"
