"""The zip of related XML parts that a Word, Excel or PowerPoint file is."""

import posixpath
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from . import limits
from .errors import FormatError
from .files import check_document_size, damaged, opening_archive
from .xml_files import Element, etree, parse


class Related(NamedTuple):
    kind: str
    """The last word of the relationship's type, such as `slide`."""
    part: str


class Package:
    """Only the parts that are asked for are read, so pictures and videos take no memory."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self.archive = path, archive
        # The names of parts ignore letter case.
        self._names = {unquote(name).lower(): name for name in archive.namelist()}

    @property
    def main(self) -> str:
        if part := self.first_related("", "officeDocument"):
            return part
        raise damaged(self.path)

    def has(self, part: str) -> bool:
        return unquote(part).lower() in self._names

    def size(self, part: str) -> int:
        return self._entry(part).file_size

    def check_size(self) -> None:
        check_document_size(sum(part.file_size for part in self.archive.infolist() if part.filename.endswith(".xml")))

    @contextmanager
    def open(self, part: str) -> Iterator[IO[bytes]]:
        """An error in its XML names the part, since the line is one of that part."""
        with self.archive.open(self._entry(part)) as file:
            try:
                yield file
            except FormatError as error:
                if error.place == "line" and error.row:
                    raise FormatError(error.cause, error.row, f"{part}, line") from error
                raise

    def whole(self, part: str) -> Element:
        check_document_size(self.size(part))
        with self.open(part) as file:
            return parse(file)

    def related(self, part: str) -> dict[str, Related]:
        """What each of a part's relationship ids leads to within the file."""
        found, listing = {}, relationships_of(part)
        for each in self.whole(listing).iterfind("{*}Relationship") if self.has(listing) else ():
            if each.get("TargetMode") != "External":
                name = posixpath.normpath(posixpath.join(posixpath.dirname(part), each.get("Target", ""))).lstrip("/")
                kind = posixpath.basename(each.get("Type", ""))
                found[each.get("Id")] = Related(kind, self._names.get(unquote(name).lower(), name))
        return found

    def first_related(self, part: str, kind: str) -> str | None:
        return next((each.part for each in self.related(part).values() if each.kind == kind), None)

    def save(self, out: Path, changed: Mapping[str, Iterable[bytes]]) -> None:
        """A copy in which these parts are replaced or added. The others keep their bytes."""
        entries = {entry.filename: entry for entry in self.archive.infolist()}
        with ZipFile(out, "w") as archive:
            for name in dict.fromkeys([*entries, *changed]):
                old = entries.get(name)
                copy = ZipInfo(name, old.date_time) if old else ZipInfo(name)
                copy.compress_type = old.compress_type if old else ZIP_DEFLATED
                with archive.open(copy, "w") as new:
                    if name in changed:
                        new.writelines(changed[name])
                    else:
                        with self.archive.open(name) as file:
                            shutil.copyfileobj(file, new)

    def _entry(self, part: str) -> ZipInfo:
        if not self.has(part):
            raise damaged(self.path)
        return self.archive.getinfo(self._names[unquote(part).lower()])


@contextmanager
def opening_package(path: Path) -> Iterator[Package]:
    with opening_archive(path) as archive:
        yield Package(path, archive)


def check_parsed_size(size: int, what: str) -> None:
    if size > limits.MAX_PARSED_BYTES:
        raise FormatError(f"{what} takes over {limits.MAX_PARSED_BYTES // 2**20} MB of XML. Split it up or shorten it.")


def relationships_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relationship_id(element: Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def serialized(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
