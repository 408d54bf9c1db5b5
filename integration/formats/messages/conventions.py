"""Where each format puts a file's language in its path."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from babel import localedata

from ..languages import closeness, parse, standard_tag

HOLE = "\0"
_TAG = r"[a-z]{2,3}(?:[_-](?:[A-Za-z]{4}|[A-Za-z]{2}|\d{3})){0,2}"
_PART = re.compile(rf"(?:(?<![^/])(?=({_TAG})/)|(?<![^/._-])(?=({_TAG})\.\w+$))")
_VALUES = re.compile(
    r"(.*/|)values((?:-m[cn]c\d+)*)(?:-(b\+[\w+]+|(?!car\b)[a-z]{2,3}(?:-r[A-Z]{2})?))?(-[^/]+|)(/[^/]+)"
)
_LPROJ = re.compile(r"(.*/|)([^/]+)(\.lproj/.+)")
_FOR_MESSAGES = re.compile(
    r"(?i)(?<![a-z])(?:locales?|i18n|l10n|intl|lang(?:uage)?s?|translations?|messages|strings|arb)\b"
)


class Place(NamedTuple):
    """A path with a hole for the language. The files of one catalogue in several languages have it in common."""

    pattern: str
    tag: str | None
    """The language that the path has in the hole. A file with none holds the app's default language."""
    is_sure: bool = True
    """False where the path may fit by chance, and needs another file with the same pattern."""


@dataclass(frozen=True)
class Convention:
    """The language is a folder or ends the name: `de/app.json`, `de.json`, `app.de.yml` or `app_de.arb`."""

    joiner: str = ""
    """What always comes between a name and its language in this format, and within the language's tag."""

    def places(self, name: str, languages: Collection[str]) -> list[Place]:
        """`languages` are the project's own, which CLDR may not know."""
        spans: dict[str, list[tuple[int, int]]] = {}
        for start, tag in languages_in(name, languages):
            spans.setdefault(tag, []).append((start, start + len(tag)))
        places = [Place(_with_holes(name, each), tag, self._is_sure(name, *each[-1])) for tag, each in spans.items()]
        places = [each for each in places if each.is_sure or not self.joiner]
        stem, _, suffix = name.rpartition(".")
        return places + [
            Place(f"{stem}{each}{HOLE}.{suffix}", None, each == self.joiner) for each in self.joiner or "._-"
        ]

    def path(self, pattern: str, language: str, others: Collection[str] = ()) -> str:
        """`others` are the tags of the files that have the pattern, whose spelling it follows."""
        has_underscores = self.joiner or "_locales/" in pattern or any("_" in tag for tag in others)
        return pattern.replace(HOLE, standard_tag(language).replace("-", "_" if has_underscores else "-"))

    def expects(self, name: str) -> bool:
        """Whether a file at this path is meant to hold messages, so that a broken one is an error."""
        return bool(_FOR_MESSAGES.search(name))

    def _is_sure(self, name: str, start: int, end: int) -> bool:
        """A folder such as `io` or `de` is also how a Java package starts."""
        if "/" not in name[end:]:
            return True
        around = name[:start].rstrip("/").rpartition("/")[2]
        return bool(_FOR_MESSAGES.search(around)) or (name[end:].count("/") == 1 and not (self.joiner and start))


class AndroidFolders(Convention):
    """`values-de`, `values-pt-rBR` or `values-b+sr+Latn`, in its place among the folder's other qualifiers."""

    def places(self, name: str, languages: Collection[str]) -> list[Place]:
        if not (match := _VALUES.fullmatch(name)):
            folder, slash, file = name.rpartition("/")
            return [Place(f"{folder}{slash}values{HOLE}/{file}", None)]
        tag = match[3] and match[3].removeprefix("b+").replace("+", "-").replace("-r", "-")
        return [Place(f"{match[1]}values{match[2]}{HOLE}{match[4]}{match[5]}", tag)]

    def path(self, pattern: str, language: str, others: Collection[str] = ()) -> str:
        first, *rest = standard_tag(language).split("-")
        if len(first) > 2 or any(len(each) != 2 for each in rest):
            return pattern.replace(HOLE, "+".join(["-b", first, *rest]))
        # Android looks these three up by their former codes.
        first = {"he": "iw", "id": "in", "yi": "ji"}.get(first, first)
        return pattern.replace(HOLE, "-r".join([f"-{first}", *rest]))

    def expects(self, name: str) -> bool:
        return bool(_VALUES.fullmatch(name)) or name.endswith("/strings.xml")


class AppleFolders(Convention):
    def places(self, name: str, languages: Collection[str]) -> list[Place]:
        if not (match := _LPROJ.fullmatch(name)):
            folder, slash, file = name.rpartition("/")
            return [Place(f"{folder}{slash}{HOLE}.lproj/{file}", None)]
        return [Place(f"{match[1]}{HOLE}{match[3]}", {"Base": None, "English": "en"}.get(match[2], match[2]))]

    def path(self, pattern: str, language: str, others: Collection[str] = ()) -> str:
        # Apple names Chinese by its script, also where the tag leaves that out.
        return pattern.replace(HOLE, {"zh": "zh-Hans"}.get(tag := standard_tag(language), tag))


def languages_in(name: str, languages: Collection[str]) -> Iterator[tuple[int, str]]:
    """Each language that is a folder of the path or ends its name, and where it starts."""
    for match in _PART.finditer(name):
        if is_language(tag := match[1] or match[2], *languages):
            yield match.start(), tag


@lru_cache(maxsize=4096)
def is_language(tag: str, *languages: str) -> bool:
    """Nearly any three letters are some language's code, so it must be one of `languages` or one that CLDR has."""
    found = parse(tag) if re.fullmatch(_TAG, tag) else None
    if found is None or not found.is_valid():
        return False
    is_written_so = len(re.split("[_-]", tag)[0]) == 2 or tag.startswith(found.language or "")
    return any(closeness(tag, each) for each in languages) or (
        is_written_so and localedata.exists(found.language or "")
    )


def _with_holes(name: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        name = name[:start] + HOLE + name[end:]
    return name
