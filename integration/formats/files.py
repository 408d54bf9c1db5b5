"""Lines from a file, and files that appear whole or not at all."""

import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from . import limits
from .errors import FormatError, naming

BOM = "\ufeff"
ENCODING_FIX = "Save it as UTF-8, or name its encoding, such as --encoding cp1252 or --encoding utf-16."


def read_lines(path: Path, encoding: str | None, marks: bool = False, longest: int = 0) -> Iterator[str]:
    """Each line with its own ending, and with its byte-order mark if `marks` is set.

    Only LF, CR and CRLF end a line, so aligned files stay aligned.
    """
    longest = longest or limits.MAX_LINE_CHARACTERS
    name = encoding or "UTF-8"
    with naming(path):
        try:
            # Undecodable bytes come through as surrogates, so that the error can name their line.
            with path.open(encoding=encoding or "utf-8", errors="surrogateescape", newline="") as file:
                for row, line in enumerate(iter(partial(file.readline, longest + len(BOM + "\r\n")), ""), 1):
                    if len(line) > longest and len(line.removeprefix(BOM).rstrip("\r\n")) > longest:
                        raise FormatError(f"the line is over {longest:,} characters long. Break it up.", row)
                    if row > limits.MAX_ROWS:
                        raise FormatError(f"there are over {limits.MAX_ROWS:,} lines. Split the file.")
                    if "\0" in line:
                        raise FormatError(f"this is not {name} text: it has a NUL character. {ENCODING_FIX}", row)
                    if not (line.isascii() or is_unicode(line)):
                        raise FormatError(f"this is not {name} text. {ENCODING_FIX}", row)
                    yield line if marks else line.removeprefix(BOM)
        except UnicodeError as error:
            raise FormatError(f"this is not {name} text. {ENCODING_FIX}") from error
        except LookupError as error:
            raise FormatError(f"{encoding!r} is not a known text encoding. {ENCODING_FIX}") from error


def is_unicode(text: str) -> bool:
    """False for a text with a lone surrogate, which no file or database can store."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes `path`'s place if the block succeeds."""
    temporary = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    with naming(path):
        try:
            temporary.touch()
            yield temporary
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def opening_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """A zip, as Office files are. A part never unpacks to more than its stated size, so that can be checked first."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
                raise FormatError(f"it unpacks to over {limits.MAX_UNPACKED_BYTES // 2**20:,} MB. Split the file.")
            if any(part.flag_bits & 1 for part in archive.infolist()):
                raise damaged(path)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise damaged(path) from error


def damaged(path: Path) -> FormatError:
    kind = path.suffix[1:].upper()
    return FormatError(f"it is damaged, has a password or is not {kind}. Open it and save it again as {kind}.")


def check_document_size(size: int) -> None:
    if size > limits.MAX_DOCUMENT_BYTES:
        raise FormatError(f"its text takes over {limits.MAX_DOCUMENT_BYTES // 2**20:,} MB of XML. Split the file.")
