"""Finds an app's messages among a folder's files, and the file in which each has its translations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

from ....integration.formats import FormatError, ReadOptions, named_format, open_document
from ....integration.formats.languages import SAME_LOCALE, SOURCE, TARGET, closeness, side_of
from ....integration.formats.messages.conventions import Convention, Place
from ....integration.formats.messages.document import Messages
from ....integration.formats.messages.recognising import KNOWN_NAME
from .folders import Folder
from .report import FileLeftOut, in_another_language

NO_MESSAGES = "not a message file: "
MOST_LISTED = 10


class Target(NamedTuple):
    name: str | None = None
    """Where a delivery puts the translations. None if no convention says."""
    path: Path | None = None
    """The file that has some already."""


class Paths:
    """The paths of message files, by the catalogue and the language that each names."""

    def __init__(self, names: Iterable[str], options: ReadOptions, siblings: Sequence[str] = ()) -> None:
        self._source, self._target, self._siblings = options.source_lang or "", options.target_lang or "", siblings
        self._tags: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for name in filter(_has_messages, names):
            for place in self._places(name):
                if place.tag:
                    self._tags[place.pattern][name] = place.tag

    def of_source(self, name: str) -> Place | None:
        """A path that names no language has a place only where its format or another file's path gives it one."""
        places = self._places(name)
        named = (each for each in reversed(places) if self.side(each.tag) == SOURCE)
        unnamed = (each for each in places if not each.tag and (each.is_sure or self._tags.get(each.pattern)))
        return next(named, None) or next(unnamed, None)

    def language(self, name: str) -> str | None:
        """The source language if the path names it, or else another that it names for sure."""
        places = [each for each in reversed(self._places(name)) if each.tag]
        named = (each for each in places if self.side(each.tag) == SOURCE)
        others = (each for each in places if each.is_sure or any(map(self.side, self._tags[each.pattern].values())))
        return place.tag if (place := next(named, None) or next(others, None)) else None

    def has_other_languages(self, place: Place | None) -> bool:
        return bool(place and self._tags.get(place.pattern))

    def target_name(self, name: str) -> str | None:
        if not _has_messages(name) or not (place := self.of_source(name)):
            return None
        tags = self._tags[place.pattern]
        fits = {other: closeness(tag, self._target) for other, tag in tags.items() if self._is_target(tag)}
        best = max(fits, key=fits.__getitem__, default=None)
        return best or _convention(name).path(place.pattern, self._target, tags.values())

    def unnamed_warnings(self, folder: Folder, names: Iterable[str]) -> list[str]:
        """Only their values suggest that such files hold messages, and test data has words too."""
        unnamed = [name for name in names if _has_messages(name) and not self.of_source(name)]
        unnamed = [name for name in unnamed if not self.language(f"{folder.name}/{name}")]
        listed = ", ".join(unnamed[:MOST_LISTED]) + f" and {len(unnamed) - MOST_LISTED:,} more" * (
            len(unnamed) > MOST_LISTED
        )
        warning = (
            f"Read as messages, although no path names a language: {listed}. A delivery keeps such a file's own path. "
            "If one holds settings or data, undo this add and exclude it."
        )
        return [warning] if unnamed else []

    def side(self, tag: str | None) -> str | None:
        return side_of(tag, self._source, self._target)[0] if tag else None

    def _is_target(self, tag: str) -> bool:
        fit = closeness(tag, self._target)
        is_best = all(closeness(tag, sibling) <= fit for sibling in self._siblings)
        return self.side(tag) == TARGET and fit >= SAME_LOCALE and is_best

    def _places(self, name: str) -> list[Place]:
        return _convention(name).places(name, (self._source, self._target))


def for_project(folder: Folder, options: ReadOptions, siblings: Sequence[str]) -> Folder:
    """Of the files in app formats, only those with messages in the source language stay among its files."""
    paths = Paths([*folder.files, *folder.translations], options, siblings)
    reasons, filtered, translations = {}, set(folder.filtered), dict(folder.translations)
    catalogues: defaultdict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
    for name in filter(_has_messages, folder.files):
        # The folder's own name can give the language too, as in `locales/en`.
        inner, outer = paths.language(name), paths.language(f"{folder.name}/{name}")
        language = inner if paths.side(inner) or not paths.side(outer) else outer
        if language and paths.side(language) != SOURCE:
            translations[name] = folder.files[name]
            reasons[name] = in_another_language(language)
            continue
        place, is_expected = paths.of_source(name), _convention(name).expects(f"{folder.name}/{name}")
        is_named = bool(language) or paths.has_other_languages(place)
        try:
            size, doubt = _examined(folder.files[name], options, is_named, is_expected)
        except FormatError as error:
            if is_named or is_expected:
                continue  # Reading it in full says what is wrong.
            size, doubt = (
                0,
                f"{NO_MESSAGES}{f'at line {error.row}, ' * bool(error.row)}{error.cause.partition('. ')[0]}",
            )
            filtered.add(name)
        if doubt:
            reasons[name] = doubt
        else:
            fit = closeness(inner, options.source_lang) if inner else SAME_LOCALE - 0.5
            catalogues[place.pattern if place else name][name] = size, fit
    for twins in catalogues.values():
        # A file for a region, or one beside the default file, often has only what differs.
        most = max(size for size, _ in twins.values())
        best = max(twins, key=lambda name: (2 * twins[name][0] >= most, twins[name][1]))
        reasons |= {name: f"{best} stands for it" for name in twins if name != best}
    files = {name: path for name, path in folder.files.items() if name not in reasons}
    targets = set(map(paths.target_name, files))
    left_out = [*folder.left_out, *(FileLeftOut(path=name, reason=reason) for name, reason in reasons.items())]
    left_out = [each for each in left_out if each.path not in targets or each.path not in translations]
    return replace(folder, files=files, translations=translations, filtered=filtered, left_out=left_out)


def _examined(path: Path, options: ReadOptions, is_named: bool, is_expected: bool) -> tuple[int, str | None]:
    """How many values the file has, and why it seems not to hold source messages."""
    if KNOWN_NAME.fullmatch(path.name) and not (is_named and is_expected):
        return 0, f"{NO_MESSAGES}a tool's settings have this name"
    document = cast(Messages, open_document(path, options))
    stated = document.stated_language()
    if stated and not is_named and not closeness(stated, options.source_lang):
        return 0, f"it says that it is in {stated}, which is not the source language"
    doubt = document.doubt(is_named or document.convention.expects(path.name))
    return len(document.root.leaves()), doubt and NO_MESSAGES + doubt


def _has_messages(name: str) -> bool:
    return named_format(PurePosixPath(name)).has_file_per_language


def _convention(name: str) -> Convention:
    return cast(type[Messages], named_format(PurePosixPath(name)).load()).convention
