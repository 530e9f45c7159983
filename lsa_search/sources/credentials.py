"""Keeps passwords and private keys out of an index, where snippets would show them."""

import re

CREDENTIAL_FILE = "looks like a file of keys or passwords; to index it, name it as a source"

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


def is_credential_file(name: str) -> bool:
    """Whether the posix path `name` is one under which programs save keys or passwords."""
    return bool(_NAMES.fullmatch(_COPY_MARKS.sub("", name.rpartition("/")[2].lower())))
