"""The web API's latency, and whether any request fails while the index is updated.

python benchmarks/web.py CORPUS.jsonl [--seconds 30]
python benchmarks/web.py --index FOLDER

A corpus is indexed in a temporary folder, with one small file that the updates change. An index
that is given instead is only read, so only the latency is measured.
"""

import argparse
import os
import random
import re
import secrets
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from threading import Event
from urllib.parse import urlencode, urlsplit

import orjson

from lsa_search import Index

COMMAND = (sys.executable, "-m", "lsa_search")
KEY = secrets.token_urlsafe()
TOP = 20
QUERIES = 200
CLIENTS = 16
TARGET_MS = 15
WARM_UP_SECONDS = 10  # for the server to load the compiled kernels


@contextmanager
def serving(folder):
    command = [*COMMAND, "serve", "--port", "0", "--index", folder.resolve()]
    environment = os.environ | {"LSA_SEARCH_KEY": KEY}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            if not (url := server.stdout.readline().strip()):
                sys.exit("The server did not start.")
            yield urlsplit(url).netloc
        finally:
            server.terminate()


def ask(connection, name, **parameters):
    """The milliseconds until the whole answer has come, and the answer."""
    start = time.perf_counter()
    headers = {"Authorization": f"Bearer {KEY}"}
    connection.request("GET", f"/api/{name}?{urlencode(parameters)}", headers=headers)
    response = connection.getresponse()
    body = response.read()
    elapsed = 1000 * (time.perf_counter() - start)
    if response.status != 200:
        raise HTTPException(f"{response.status} for {name} {parameters}: {body.decode()}")
    return elapsed, orjson.loads(body)


def choose_queries(folder):
    """Random titles (or opening words) that fill a page of results, each with its best hit."""
    index, queries = Index.open(folder), {}
    index.warm_up()  # This fills the cache of compiled code, which the server then only loads.
    ids = list(index.reader.row_of_id)
    for id in random.Random(0).sample(ids, min(len(ids), 10 * QUERIES)):
        document = index.document(id)
        query = " ".join(re.findall(r"[^\W_]+", (document.title or document.text).lower())[:6])
        if query and len(hits := index.search(query, top=TOP)) == TOP:
            queries[query] = hits[0]
        if len(queries) == QUERIES:
            break
    if len(queries) < 2:
        sys.exit(f"The corpus is too small to give {TOP} results.")
    return queries


def measure_latency(folder, queries):
    requests = {
        "about (the empty request)": lambda q, hit: ("about", {}),
        f"search, {TOP} snippets and counts": lambda q, hit: ("search", {"q": q, "facets": 1}),
        "search, newest first": lambda q, hit: ("search", {"q": q, "sort": "newest"}),
        "search, more like this": lambda q, hit: ("search", {"like": hit.id}),
        "uses, three letters": lambda q, hit: ("uses", {"word": q[:3]}),
        "uses, a whole word": lambda q, hit: ("uses", {"word": q.split()[0]}),
        "meanings": lambda q, hit: ("meanings", {"word": q.split()[0]}),
        "matches": lambda q, hit: ("matches", {"q": q, "id": hit.id, "passage": hit.passage}),
        "terms": lambda q, hit: ("terms", {"q": q}),
        "document": lambda q, hit: ("document", {"q": q, "id": hit.id, "start": hit.passage}),
        "compare": lambda q, hit: ("compare", {"q": q}),
        "map": lambda q, hit: ("map", {"q": q}),
        "examples": lambda q, hit: ("examples", {}),
    }
    medians = []
    print(f"| request ({len(queries)} queries) | median, ms | 95th percentile, ms |\n|---|---|---|")
    with serving(folder) as address, closing(HTTPConnection(address)) as connection:
        time.sleep(WARM_UP_SECONDS)
        for label, request in requests.items():
            calls = (request(*query) for query in queries.items())
            times = [ask(connection, name, **parameters)[0] for name, parameters in calls]
            medians.append(median(times))
            print(f"| {label} | {medians[-1]:.1f} | {quantiles(times, n=20)[-1]:.1f} |", flush=True)
    print(f"\nSearch with snippets and counts: {medians[1]:.1f} ms (target: {TARGET_MS} or less)")
    return medians[1] <= TARGET_MS


def keep_searching(address, queries, seed, done):
    times, failures, choose = [], [], random.Random(seed).choice
    with closing(HTTPConnection(address, timeout=30)) as connection:
        while not done.is_set():
            try:
                elapsed, answer = ask(connection, "search", q=choose(queries), top=TOP)
                times.append(elapsed)
                failures += [] if answer["results"] else [f"nothing for {answer['query']}"]
            except (OSError, HTTPException, orjson.JSONDecodeError) as error:
                failures.append(repr(error))
                connection.close()
    return times, failures


def keep_updating(address, folder, extra, seconds):
    """Update until the time is over. Gives, for each update, whether the server then showed it."""
    shown, end = [], time.monotonic() + seconds
    for number in count():
        word = f"bulletin{number}x"
        extra.write_text(f"The latest news is {word}.")
        subprocess.run([*COMMAND, "update", "--index", folder], check=True, capture_output=True)
        with closing(HTTPConnection(address)) as connection:
            shown.append(not ask(connection, "search", q=word)[1]["unknown"])
        if time.monotonic() >= end:
            break
    return shown


def measure_load(folder, extra, queries, seconds):
    done = Event()
    with serving(folder) as address, ThreadPoolExecutor(CLIENTS) as pool:
        start = time.monotonic()
        clients = [pool.submit(keep_searching, address, queries, n, done) for n in range(CLIENTS)]
        try:
            shown = keep_updating(address, folder, extra, seconds)
        finally:
            done.set()
        times = [elapsed for client in clients for elapsed in client.result()[0]]
        failures = [failure for client in clients for failure in client.result()[1]]
        elapsed = time.monotonic() - start
    print(
        f"{CLIENTS} clients for {elapsed:.0f} s: {len(times):,} answers "
        f"({len(times) / elapsed:.0f} a second, median {median(times):.0f} ms), "
        f"{len(failures)} failed (target: 0). Updates shown at once: {sum(shown)} of {len(shown)}",
        *failures[:5],
        sep="\n",
    )
    return all(shown) and not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("corpus", type=Path, nargs="?")
    source.add_argument("--index", type=Path, help="an index, for the latency alone")
    parser.add_argument("--seconds", type=float, default=30, help="the least time under load")
    arguments = parser.parse_args()
    if arguments.index:
        quick = measure_latency(arguments.index, choose_queries(arguments.index))
        sys.exit(0 if quick else "The target was missed.")
    with tempfile.TemporaryDirectory() as temporary:
        folder, extra = Path(temporary, "index"), Path(temporary, "news.txt")
        extra.write_text("There is no news yet.")
        Index.build([arguments.corpus, extra], folder)
        queries = choose_queries(folder)
        quick = measure_latency(folder, queries)
        steady = measure_load(folder, extra, list(queries), arguments.seconds)
    sys.exit(0 if quick and steady else "A target was missed.")


if __name__ == "__main__":
    main()
