import subprocess
import sys

from lsa_search.building.workers import LocalWorkers

WAIT = """
import os, sys, time
for _ in range(600):
    if os.path.exists(sys.argv[1]):
        sys.exit(0)
    time.sleep(0.05)
sys.exit(1)
"""


def test_a_slow_item_does_not_hold_up_those_after_it(tmp_path):
    """The first item ends well only if the twentieth is begun meanwhile."""
    python, sign = [sys.executable, "-S", "-c"], str(tmp_path / "sign")
    exits = [[*python, f"raise SystemExit({code})"] for code in range(2, 20)]
    commands = [[*python, WAIT, sign], *exits, [*python, f"open({sign!r}, 'w')"]]
    assert list(LocalWorkers(2).map(subprocess.call, commands)) == [0, *range(2, 20), 0]
