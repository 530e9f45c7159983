"""The files that Outlook packs into an attachment named winmail.dat ([MS-OXTNEF])."""

import struct
from collections.abc import Iterator

from lsa_search.sources.cleaning import one_line
from lsa_search.sources.decoding import decode

_SIGNATURE = b"\x78\x9f\x3e\x22"
_FIRST_ATTRIBUTE = 6
_ATTRIBUTE = struct.Struct("<xH2xI")  # its id and length; a checksum follows its content
_CHECKSUM_BYTES = 2
_NEXT_FILE, _SHORT_NAME, _CONTENT, _PROPERTIES = 0x9002, 0x8010, 0x800F, 0x9005
# A property starts with its type, its id and a count of 1. Its length and its value follow.
_LONG_NAME = struct.pack("<HHI", 0x001E, 0x3707, 1)
_UNICODE_NAME = struct.pack("<HHI", 0x001F, 0x3707, 1)
_BINARY_CONTENT = struct.pack("<HHI", 0x0102, 0x3701, 1)


def tnef_attachments(data: bytes) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in `data`."""
    files: list[dict[int, bytes]] = []
    start = _FIRST_ATTRIBUTE if data.startswith(_SIGNATURE) else len(data)
    while start + _ATTRIBUTE.size <= len(data):
        identifier, length = _ATTRIBUTE.unpack_from(data, start)
        start += _ATTRIBUTE.size
        if identifier == _NEXT_FILE:
            files.append({})
        elif files:
            files[-1][identifier] = data[start : start + length]
        start += length + _CHECKSUM_BYTES
    for attributes in files:
        properties = attributes.get(_PROPERTIES, b"")
        eight_bit_name = _value(properties, _LONG_NAME) or attributes.get(_SHORT_NAME, b"")
        name = _value(properties, _UNICODE_NAME).decode("utf-16-le", "replace")
        content = attributes.get(_CONTENT) or _value(properties, _BINARY_CONTENT)
        yield one_line(name or decode(eight_bit_name.partition(b"\0")[0])), content


def _value(properties: bytes, tag: bytes) -> bytes:
    after_tag = properties.partition(tag)[2]
    return after_tag[4 : 4 + int.from_bytes(after_tag[:4], "little")]
