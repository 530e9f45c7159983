"""The time of each command, as a new process, on the demo and on some corpora or folders.

python benchmarks/commands.py SOURCE...
"""

import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import IMPORT_NUMPY, LSA_SEARCH, Cost, in_turns, run

from lsa_search.demo import LIBRARY
from lsa_search.store.names import name_after

QUICK = [
    "search china_nnp",
    "search '\"of china\" -trade'",
    "search --like 'prices rose in China'",
    "search china --sort newest --passages 3",
    "terms spring_verb",
    "terms --frequent",
    "similarity water time",
    "concordance the",
    "collocations the",
    "compare china",
    "senses spring",
    "info",
    "verify",
    "update",
]
SLOW = ["benchmark", "importance", "topics", "export out"]


def measure(source: Path, work: Path) -> dict[str, Cost]:
    costs = {"build": run(LSA_SEARCH, "build", source, cwd=work)}
    for calls, repeats in ((QUICK, 5), (SLOW, 1)):
        commands = [(LSA_SEARCH, *shlex.split(call)) for call in calls]
        costs |= dict(zip(calls, in_turns(commands, repeats, cwd=work), strict=True))
    shutil.rmtree(work / "out")
    return costs


def main(sources: dict[str, Path]) -> None:
    with tempfile.TemporaryDirectory() as work:
        columns = [measure(source, Path(work)) for source in sources.values()]
    print("| seconds |", " | ".join(sources), f"| MB, on {[*sources][-1]} |")
    print("|---" * (len(sources) + 2) + "|")
    for call, largest in columns[-1].items():
        cells = " | ".join(f"{column[call].seconds:.2f}" for column in columns)
        print(f"| `{call}` | {cells} | {f'{largest.megabytes:,.0f}' * (largest.seconds > 1)} |")
    print(f"\nImporting NumPy took {in_turns([IMPORT_NUMPY], 9)[0].seconds:.2f} s.")


if __name__ == "__main__":
    main({"demo": LIBRARY} | {name_after(path): Path(path).absolute() for path in sys.argv[1:]})
