"""Times the readers of mail, beside the standard library's way to get a mail's body.

python benchmarks/mail.py [MAILBOX...]
"""

import email
import email.policy
import mailbox
import plistlib
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import HERE, report, section

from lsa_search.sources.parts import Part, ReadOptions, read_part

sys.path.append(str(HERE.parent / "tests"))
from mail_writer import SEPARATOR, compound_file, mail, outlook_item

USUAL_PARAGRAPHS, USUAL_MAILS = 8, 1000
PARAGRAPH = "The kiln is fired on Saturday, so please bring your glazed pots by nine.\n" * 4


def cpu_milliseconds(function: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        function()
        times.append(time.process_time() - started)
    return 1000 * min(times)


def reply(paragraphs: int) -> str:
    quoted = "".join(f"> {line}\n" for line in PARAGRAPH.splitlines())
    return f"{quoted}\n{PARAGRAPH}\n" * (paragraphs // 2) + "-- \nThe pottery\n"


def standard_body(data: bytes) -> None:
    message = email.message_from_bytes(data, policy=email.policy.default)
    if body := message.get_body(("html", "plain")):
        body.get_payload(decode=True)


def standard_bodies(path: Path) -> None:
    box = mailbox.mbox(path)
    for key in box.iterkeys():
        standard_body(box.get_bytes(key))


def time_mailbox(what: str, path: Path) -> None:
    part = Part(str(path), path.name, format="mbox")
    ours = cpu_milliseconds(partial(read_part, part, ReadOptions()), 3)
    report(what, ours, "mailbox", cpu_milliseconds(partial(standard_bodies, path), 3), "ms", 1)


def time_formats(scale: int, folder: Path) -> None:
    text = reply(scale * USUAL_PARAGRAPHS)
    eml = bytes(mail("Re: Firing", text))
    files = {
        "a.eml": eml,
        "a.emlx": b"%d\n" % len(eml) + eml + plistlib.dumps({}),
        "a.msg": compound_file(outlook_item({0x37: "Re: Firing", 0x1000: text})),
    }
    theirs = cpu_milliseconds(partial(standard_body, eml), 50)
    for name, data in files.items():
        ours = cpu_milliseconds(partial(read_part, Part("", name, data=data), ReadOptions()), 50)
        report(f"{name[1:]}, {len(data) // 1000} kB", ours, "email, on the .eml", theirs, "ms")
    usual = SEPARATOR + bytes(mail("Re: Firing", reply(USUAL_PARAGRAPHS))) + b"\n"
    (folder / "a.mbox").write_bytes(usual * scale * USUAL_MAILS)
    time_mailbox(f".mbox, {scale * USUAL_MAILS:,} mails", folder / "a.mbox")


def main() -> None:
    section("Reading mail (CPU time)")
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1, 10):
            time_formats(scale, Path(folder))
    for path in map(Path, sys.argv[1:]):
        time_mailbox(path.name, path)


if __name__ == "__main__":
    main()
