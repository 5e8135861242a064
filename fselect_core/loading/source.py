"""From a path, bytes or a file object to plain bytes, and from those to UTF-8."""

import codecs
import gzip
import io
import math
import mmap
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal

import charset_normalizer

from fselect_core.errors import InputError
from fselect_core.loading import limits
from fselect_core.loading.notes import Notes, named, quoted
from fselect_core.loading.options import ReadingError

Content = bytes | mmap.mmap
Format = Literal["text", "spreadsheet", "parquet", "arff", "frame"]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WORTH_MAPPING = 2**23
_EXCERPT = 2**16
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def name_of(source: Any) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name if isinstance(path, str | os.PathLike) else "table"


def read_bytes(source: Any) -> Content:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                limits.check_size(size := os.fstat(file.fileno()).st_size)
                if size > _WORTH_MAPPING:
                    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                return read_bytes(file)
        except OSError as error:
            raise InputError(
                f"Cannot open {quoted(source, 200)}: {error.strerror}. Check the path."
            ) from None
    if hasattr(source, "read"):
        if hasattr(source, "seekable") and source.seekable():
            source.seek(0)
        content = source.read(limits.MOST_BYTES + 1)
        source = content.encode() if isinstance(content, str) else content
    if not isinstance(source, bytes | bytearray | memoryview):
        raise InputError(
            f"Cannot read a {type(source).__name__}. Pass a path, bytes, a file or a DataFrame."
        )
    limits.check_size(len(source))
    return bytes(source)


def unpack(data: Content) -> tuple[Content, Format]:
    """The content of a gzip or zip file, never more than the limit, and its format."""
    try:
        if data[:8].startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MOST_BYTES + 1)
            limits.check_size(len(data), unpacked=True)
        if data[:8].startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            limits.check_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                return data, "spreadsheet"
            data = archive.read(_only_file(archive))
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile):
        raise InputError(
            "The file is packed, but damaged, cut short or locked. Save or download it again."
        ) from None
    if data[:8].startswith((b"\xd0\xcf\x11\xe0", b"PK\x03\x04")):
        return data, "spreadsheet"
    return data, "parquet" if data[:8].startswith(b"PAR1\x15") else "text"


def _only_file(archive: zipfile.ZipFile) -> str:
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        raise InputError(f"The archive holds {named(names)}. Unpack it and choose one table.")
    return names[0]


def to_utf8(data: Content, encoding: str | None, notes: Notes) -> tuple[Content, str]:
    """The text as UTF-8, and the encoding that it had."""
    if encoding is None:
        # Tables are full of symbols, which the library's taste for prose would hold against UTF-8.
        matches = charset_normalizer.from_bytes(
            _excerpt(data), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        if not matches:
            raise ReadingError(
                "The file is not text in UTF-8, UTF-16 or Windows-1252, nor an Excel or Parquet "
                "file. Save it as CSV in UTF-8, or choose its encoding.",
                "encoding",
            )
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index)
        if not encoding.startswith("utf"):
            notes.add(
                "The file is not Unicode, and was read as Western European text (cp1252). "
                "If letters look wrong, choose another encoding."
            )
    try:
        encoding = codecs.lookup(encoding).name
        return data if encoding == "utf-8" else str(data, encoding).encode(), encoding
    except LookupError:
        raise ReadingError(
            f"There is no encoding called {quoted(encoding)}. Try utf-8 or cp1252.", "encoding"
        ) from None


def _excerpt(data: Content) -> bytes:
    """The first stretch that is not plain ASCII: the rest says nothing about the encoding."""
    starts = range(0, len(data), _EXCERPT)
    start = next((at for at in starts if not data[at : at + _EXCERPT].isascii()), 0)
    end = start + 2 * _EXCERPT
    while end < len(data) and data[end] & 0xC0 == 0x80:  # not in the middle of a character
        end += 2
    return data[start:end]
