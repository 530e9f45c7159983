"""Writes small mails, for tests: in the Internet's format, and as Outlook's compound files."""

import struct
from email.message import EmailMessage

SEPARATOR = b"From a@example.org Tue Mar  5 09:30:00 2024\n"
SENDER, RECIPIENT = "Café Owner <owner@example.org>", "potter@example.org"

SECTOR, MINI_SECTOR, MINI_LIMIT = 512, 64, 4096
END, TABLE, NONE = 0xFFFFFFFE, 0xFFFFFFFD, 0xFFFFFFFF


def mail(subject, body, headers=None, **options):
    message = EmailMessage()
    message["From"], message["To"] = SENDER, RECIPIENT
    message["Subject"], message["Date"] = subject, "Tue, 05 Mar 2024 23:30:00 -0800"
    for name, value in (headers or {}).items():
        message[name] = value
    message.set_content(body, **options)
    return message


def attach(message, name, data, media_type="application/octet-stream"):
    maintype, subtype = media_type.split("/")
    message.add_attachment(data, maintype=maintype, subtype=subtype, filename=name)
    return message


def own_words(document):
    return document.text[: document.sections[-1].start if document.sections else None].strip()


def minor_words(document):
    (section,) = document.sections
    assert section.minor
    return document.text[section.start :]


def outlook_item(properties, header=32, encoding=None, **storages):
    """The streams for properties by id: text (UTF-16, or in `encoding`), bytes or numbers."""
    streams, numbers = {}, bytes(header)
    for identifier, value in properties.items():
        if isinstance(value, int):
            numbers += struct.pack("<HHIQ", 0x40 if value >> 32 else 3, identifier, 6, value)
        elif isinstance(value, bytes):
            streams[f"__substg1.0_{identifier:04X}0102"] = value
        elif isinstance(value, dict):
            streams[f"__substg1.0_{identifier:04X}000D"] = value
        else:
            kind = "001E" if encoding else "001F"
            streams[f"__substg1.0_{identifier:04X}{kind}"] = value.encode(encoding or "utf-16-le")
    for prefix, items in storages.items():  # recip or attach
        for number, item in enumerate(items):
            streams[f"__{prefix}_version1.0_#{number:08X}"] = outlook_item(item, 8, encoding)
    return {**streams, "__properties_version1.0": numbers}


class Sectors:
    def __init__(self, size):
        self.size, self.data, self.next = size, bytearray(), []

    def add(self, data):
        """The first sector of a new chain."""
        first, count = len(self.next), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.next += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        return struct.pack(f"<{len(self.next)}I", *self.next) + b"\xff" * (
            -4 * len(self.next) % 512
        )


def compound_file(tree):
    """A file of [MS-CFB], in which a dict is a storage and bytes are a stream."""
    large, small, entries = Sectors(SECTOR), Sectors(MINI_SECTOR), [b""]

    def entry(name, kind, sibling, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        fields = name, len(name), kind, 1, NONE, sibling, child, start, size
        return struct.pack("<64sHBB3I36xIQ", *fields)

    def first_child(storage):
        sibling = NONE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            if isinstance(content := storage[name], dict):
                fields = 1, sibling, first_child(content), 0, 0
            else:
                start = (small if len(content) < MINI_LIMIT else large).add(content)
                fields = 2, sibling, NONE, start, len(content)
            entries.append(entry(name, *fields))
            sibling = len(entries) - 1
        return sibling

    child = first_child(tree)
    entries[0] = entry("Root Entry", 5, NONE, child, large.add(small.data), len(small.data))
    directory, small_table = large.add(b"".join(entries)), large.add(small.table())
    tables = [*range(len(large.next), len(large.next) + len(large.next) // 127 + 1)]
    large.next += [TABLE] * len(tables)
    header = struct.pack(
        "<8s16x5H10x8I109I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6, len(tables), directory, 0),
        *(MINI_LIMIT, small_table, len(small.table()) // SECTOR, END, 0),
        *(tables + [NONE] * 109)[:109],
    )
    return header + large.data + large.table().ljust(SECTOR * len(tables), b"\xff")
