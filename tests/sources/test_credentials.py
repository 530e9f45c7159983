import base64
import json
import random

import pytest
from sample_files import read_all, reasons, write

from lsa_search.sources.listing import list_files

NOISE = base64.encodebytes(random.Random(0).randbytes(400)).decode()


def key(kind="OPENSSH PRIVATE KEY", headers=""):
    """Random bytes in the armour of a key."""
    return f"-----BEGIN {kind}-----\n{headers}{NOISE}-----END {kind}-----\n"


@pytest.mark.parametrize(
    "name",
    [
        *("id_rsa", "work_id_ed25519", "aws/credentials", "Credentials (1).json"),
        *("admin_accessKeys.csv", "Chrome Passwords.csv", "github-recovery-codes.txt"),
    ],
)
def test_a_credential_file_is_read_only_if_it_is_named(tmp_path, name):
    path = write(tmp_path / name, '"some words"')
    listing = list_files([str(tmp_path)])
    (reason,) = reasons(listing)
    assert "keys or passwords" in reason and not listing.files
    assert len(list_files([str(tmp_path), str(path)]).files) == 1


@pytest.mark.parametrize("name", ["credentials.md", "gitcredentials.txt", "about passwords.txt"])
def test_a_document_about_credentials_is_read(tmp_path, name):
    text = "It starts with -----BEGIN RSA PRIVATE KEY----- and ends likewise."
    write(tmp_path / name, text)
    reading = read_all(tmp_path)
    assert ([document.text for document in reading.documents], reading.skipped) == ([text], [])


@pytest.mark.parametrize(
    "content",
    [
        key(),
        key("PRIVATE KEY").replace("\n", "\r\n").encode("utf-16"),
        key("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"),
        key("PGP PRIVATE KEY BLOCK", "Version: 2\n\n"),
        key()[:300],
        f"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 8\n{NOISE}Private-MAC: 00ff\n",
    ],
    ids=["openssh", "utf-16", "encrypted", "pgp", "cut short", "putty"],
)
def test_a_private_key_is_known_by_its_content(tmp_path, content):
    path = write(tmp_path / "key.txt", content)
    reading = read_all(tmp_path)
    assert not reading.documents
    assert reasons(reading) == ["is a private key; to index it, name it as a source"]
    assert NOISE[:70] in read_all(path).documents[0].text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"Before\n\n```\n{key()}```\n\n# After"),
        ("a.txt", f"Before {json.dumps(key().strip())} After"),
        ("a.html", f"<p>Before<p>{key()}<p>After"),
        ("a.json", json.dumps({"text": f"Before {key()} After"})),
        ("a.eml", "Subject: Key\n\nBefore\n" + key().replace("\n", "\n> ") + "\nAfter"),
    ],
    ids=lambda value: value[:6],
)
def test_a_key_inside_a_document_is_blanked(tmp_path, name, content):
    write(tmp_path / name, content)
    reading = read_all(tmp_path)
    (document,) = reading.documents
    assert document.text.replace('"', "").replace(">", "").split() == ["Before", "After"]
    assert all(document.text.startswith(each.heading, each.start) for each in document.sections)
    (skipped,) = reading.skipped
    assert skipped.note and "holds a private key" in skipped.reason
