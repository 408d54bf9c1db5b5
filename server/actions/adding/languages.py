"""A folder often holds the same catalogue in several languages. A project takes one of each."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ....integration.formats import FormatError, stated_target
from ....integration.formats.languages import closeness
from ...store.projects import Project
from .folders import Folder
from .report import FileLeftOut

_PATH_PARTS = re.compile(r"([/.])")


def for_project(folder: Folder, project: Project) -> Folder:
    """Of files whose paths differ only in their language, such as de/app.po and fr/app.po, it takes its own.

    With none of its own it takes the sources of another, under the path that its own would have.
    """
    twins: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    for name, path in folder.files.items():
        language = _language(path)
        twins[_in_language(name, language, "\0").replace(".pot", ".po")][name] = language
    files, left_out = {}, list(folder.left_out)
    for languages in twins.values():
        taken = max(languages, key=lambda name: _fit(languages[name], project))
        is_own = closeness(languages[taken] or "", project.target_lang)
        own_name = _in_language(taken, languages[taken], project.target_lang.replace("-", "_"))
        files[taken if is_own or own_name in folder.files else own_name] = folder.files[taken]
        left_out += [FileLeftOut(path=name, reason=f"{taken} stands for it") for name in languages if name != taken]
    return replace(folder, files=dict(sorted(files.items())), left_out=left_out)


def _language(path: Path) -> str | None:
    try:
        return stated_target(path)
    except FormatError:
        return None  # Reading it in full says what is wrong.


def _fit(language: str | None, project: Project) -> tuple[int, bool]:
    """Its own language is best. Then comes a template, or a file in the source language."""
    return closeness(language or "", project.target_lang), not language or bool(
        closeness(language, project.source_lang)
    )


def _in_language(name: str, language: str | None, wanted: str) -> str:
    """The path with `wanted` wherever it names the file's language, as in de/app.po, app.de.po and app_de.po."""
    if not language:
        return name
    parts = _PATH_PARTS.split(name)
    for at, part in enumerate(parts[:-1]):
        starts = [0, *(match.end() for match in re.finditer("[_-]", part))]
        if (start := next((each for each in starts if closeness(part[each:], language) > 1), None)) is not None:
            parts[at] = part[:start] + wanted
    return "".join(parts)
