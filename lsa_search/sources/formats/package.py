"""A zip file of XML members, as Office, OpenDocument and EPUB files are."""

import io
import posixpath
import zipfile
import zlib
from functools import lru_cache
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lsa_search.sources import limits
from lsa_search.sources.reasons import Unreadable

ZIP_FILE = b"PK\3\4"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how Office's older files start, and its encrypted ones
MARKUP_BYTES = 128 * limits.MB  # Pictures do not count, since they are never read.
PROTECTED = "is protected by a password"


# What reading one damaged member can raise.
DAMAGE = (LookupError, ElementTree.ParseError, zipfile.BadZipFile, zlib.error, EOFError)


class Package:
    """Gives out members until they add up to `limit` bytes.

    `kind` says what the file should be, for an error: "a Word document".
    """

    def __init__(self, data: bytes, kind: str, limit: int = MARKUP_BYTES) -> None:
        if data.startswith(COMPOUND_FILE):
            raise Unreadable(f"{PROTECTED}, or is in the format of Office 2003")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile:
            raise Unreadable(f"is damaged, cut short, or not {kind}") from None
        # Names match in any letter case, and some programs write Windows' separator.
        self._members = {_plain(item.filename): item for item in self._archive.infolist()}
        self._limit = limit
        self._used = 0
        self._outer: Package | None = None

    def __contains__(self, name: str) -> bool:
        return _plain(name) in self._members

    @property
    def names(self) -> list[str]:
        """The members' names, in lower case."""
        return list(self._members)

    def nested(self, data: bytes, kind: str) -> "Package":
        """A package that is one of this one's members, and counts against its limit."""
        package = Package(data, kind)
        package._outer = self
        return package

    def size(self, name: str) -> int:
        """A member's declared size. zipfile gives no more than that of it."""
        if name not in self:
            raise LookupError(f'it lacks "{name}"')
        return self._members[_plain(name)].file_size

    def reserve(self, size: int) -> None:
        """Count `size` bytes against the limit, before they are read."""
        if self._outer:
            self._outer.reserve(size)
        self._used += size
        if self._used > self._limit:
            raise Unreadable(f"expands to over {self._limit // limits.MB} MB of markup")

    def reserve_all(self, extensions: tuple[str, ...]) -> None:
        """Count all members with these `extensions`, for another parser that will read them."""
        items = self._archive.infolist()
        self.reserve(sum(i.file_size for i in items if i.filename.lower().endswith(extensions)))

    def read(self, name: str) -> bytes:
        self.reserve(size := self.size(name))
        member = self._members[_plain(name)]
        if member.flag_bits & 1:
            raise Unreadable(PROTECTED)
        with self._archive.open(member) as file:
            return file.read(size)

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))

    def optional_xml(self, name: str) -> Element:
        """As `xml`, but an empty element if there is no such member."""
        return self.xml(name) if name in self else Element("absent")


def parse_xml(data: bytes) -> Element:
    """The root. Tags have no namespace, since those vary with a format's version."""
    if b"<!ENTITY" in data:
        raise Unreadable("defines XML entities, which can expand without bound")
    root = ElementTree.fromstring(data.lstrip())
    for element in root.iter():
        element.tag = _local_name(element.tag)
    return root


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """The value of the attribute `name`, in whichever namespace."""
    if element is not None:
        for key, value in element.items():
            if _local_name(key) == name:
                return value
    return default


def resolve(source: str, link: str) -> str:
    """The name of the member that `link`, in the member `source`, points to."""
    path = posixpath.join(posixpath.dirname(source), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


def _plain(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


@lru_cache(maxsize=4096)
def _local_name(name: str) -> str:
    return name.rpartition("}")[2]
