"""Keeps passwords and private keys out of an index, where snippets would show them."""

import re

HOW_TO_INDEX = "; to index it, name it as a source"
CREDENTIAL_FILE = f"looks like a file of keys or passwords{HOW_TO_INDEX}"
PRIVATE_KEY_FILE = f"is a private key{HOW_TO_INDEX}"
PRIVATE_KEY_INSIDE = "holds a private key, which is not indexed"

_NAMES = re.compile(
    r"""(?:
        (?:.*[-_])?id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_][^.]*)? | ssh_host_\w+_key
        | _?netrc | pgpass | htpasswd | g?shadow-? | kubeconfig | .*\.(?:env|ppk|tfstate)
        | credentials(?:\.(?:txt|ini|toml|ya?ml|xml))?
        | (?:.*[-_.\ ])?(?:credentials|accesskeys|rootkey)\.(?:csv|json)
        | (?:client_secret.*|secrets?|token|auth|logins|kaggle|accesstokens)\.json
        | secrets?\.(?:toml|ya?ml)
        | (?:.*[-_.\ ])?passwords\.csv | passwords?(?:\.txt)? | logins\.csv
        | (?:bitwarden|lastpass|1password|dashlane|keepass)[-_\ ]?export.*\.(?:csv|json)
        | (?:.*[-_\ ])?(?:recovery|backup)[-_\ ]codes(?:[-_\ ].*)?\.txt
    )""",
    re.X,
)
_COPY_MARKS = re.compile(r" ?\(\d+\)| copy\b|\.(?:gz|bz2|xz)$")
_PRIVATE_KEY = re.compile(
    r"""
    -{4,5}\ ?BEGIN\ [A-Z0-9\ ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?\ ?-{4,5}
    (?:[\s>]*+(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{0,200}+){0,8}+
    (?:[\s>"',]|\\[rn])*+[A-Za-z0-9+/]{16}  # Prose about keys has the marks, but nothing in them.
    (?:
        (?:[\s>"',]|\\[rn]|[A-Za-z0-9+/=]++)*+-{4,5}\ ?END\ [A-Z0-9\ ]{1,50}-{4,5}
        | [A-Za-z0-9+/=]*+(?:(?:[\s>"',]|\\[rn])++[A-Za-z0-9+/=]{16,}+)*+  # cut short
    )
    | PuTTY-User-Key-File-\d:\ [\w@.-]{1,50}+\n(?:[^\n]{0,200}+\n){1,200}?Private-MAC:[^\n]*+
    | AGE-SECRET-KEY-1[A-Z0-9]{50,}+
    """,
    re.X,
)
_PRINTED = re.compile(r"\S")


def is_credential_file(name: str) -> bool:
    """Whether the posix path `name` is one under which programs save keys or passwords."""
    return bool(_NAMES.fullmatch(_COPY_MARKS.sub("", name.rpartition("/")[2].lower())))


def mentions_private_key(text: str) -> bool:
    """A quick test that is true of every `text` with a private key, and of few others."""
    if "Y" not in text or "K" not in text:  # One letter is found many times faster than a word.
        return False
    return "PRIVATE KEY" in text or "PuTTY-User-Key" in text or "AGE-SECRET-KEY" in text


def without_private_keys(text: str) -> str:
    """`text` with spaces for each private key in it, so that all else stays in its place."""
    return _PRIVATE_KEY.sub(lambda key: _PRINTED.sub(" ", key[0]), text)
