"""A site or a film often has translations beside its originals. They hold no sources, so they are left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ....integration.formats import ReadOptions, named_format
from ....integration.formats.languages import SOURCE, closeness, side_of
from ....integration.formats.messages.conventions import languages_in
from .folders import Folder
from .report import FileLeftOut, in_another_language

_FOR_LANGUAGES = re.compile(r"(?i)(?<![^/])(?:i18n|l10n|locales?|translations?)/$")


class _Named(NamedTuple):
    """A path, cut around something that may be its language."""

    before: str
    tag: str
    after: str

    @property
    def bare(self) -> str:
        """The path with no language."""
        return self.before + self.after[1:] if self.after[0] == "/" else self.before[:-1] + self.after


def for_project(folder: Folder, options: ReadOptions, siblings: Sequence[str]) -> Folder:
    """A path can name a language by chance, as `hr/index.md` and `how-to.md` do, so there must be another sign."""
    source, target = options.source_lang or "", options.target_lang or ""
    names = {name for name in [*folder.files, *folder.filtered] if named_format(PurePosixPath(name)).has_paragraphs}
    cuts = {name: list(_cuts(name, source, target, *siblings)) for name in names}
    originals = {name for name in names for cut in cuts[name] if side_of(cut.tag, source, target)[0] == SOURCE}
    places = {(cut.before, cut.after) for name in originals for cut in cuts[name]}
    copies = Counter((cut.before, cut.tag) for each in cuts.values() for cut in each if cut.bare in names)

    def is_translation(cut: _Named) -> bool:
        is_wanted = any(closeness(cut.tag, each) for each in [target, *siblings])
        is_sure = is_wanted or cut.before.endswith(".") or copies[cut.before, cut.tag] > 1
        has_original = (cut.before, cut.after) in places or (is_sure and cut.bare in names)
        return has_original or bool(_FOR_LANGUAGES.search(cut.before))

    others = (name for name in folder.files if name in names and name not in originals)
    languages = {name: cut.tag for name in others for cut in cuts[name] if is_translation(cut)}
    files = {name: path for name, path in folder.files.items() if name not in languages}
    left_out = [FileLeftOut(path=name, reason=in_another_language(tag)) for name, tag in languages.items()]
    return replace(folder, files=files, left_out=[*folder.left_out, *left_out])


def _cuts(name: str, *languages: str) -> Iterator[_Named]:
    for start, tag in languages_in(name, languages):
        yield _Named(name[:start], tag, name[start + len(tag) :])
