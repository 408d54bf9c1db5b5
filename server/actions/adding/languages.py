"""A folder often holds the same catalogue in several languages. A project takes one of each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ....integration.formats import FormatError, ReadOptions, is_bilingual, named_format, read_units, stated_target
from ....integration.formats.languages import closeness, parse
from ...errors import RiffleError
from ...store.projects import Project
from ...wording import counted
from .folders import Folder
from .likeness import sources_in
from .report import FileLeftOut

_PATH_PARTS = re.compile(r"([/.])")
_TAG = re.compile(r"(?<![^\W_])[a-z]{2}(?:[_-](?:[A-Z]{2}|[A-Z][a-z]{3}|[0-9]{3}))*(?=[/.])")
COMPARED_UNITS = 200


def for_project(folder: Folder, project: Project, options: ReadOptions) -> tuple[Folder, list[str]]:
    """Of files whose paths differ only in their language, such as de/app.po and fr/app.po, it takes its own.

    With none of its own it takes the sources of another, under the path that its own would have.
    Also returns a warning for each file that is behind its template.
    """
    files = {name: path for name, path in folder.files.items() if named_format(path).has_keys}
    stand_ins, left_out, warnings = {}, list(folder.left_out), []
    options = options.model_copy(update={"split_sentences": False})  # Only untranslated paragraphs would be split.
    for taken, languages in _twins(folder, project, options):
        is_own = closeness(languages[taken] or "", project.target_lang)
        own_name = _in_language(taken, languages[taken], project.target_lang.replace("-", "_"))
        if is_own or own_name in folder.files or own_name in files:
            own_name = taken
        files[own_name] = folder.files[taken]
        if own_name != taken:
            stand_ins[own_name] = taken
        others = [name for name in languages if name != taken]
        left_out += [FileLeftOut(path=name, reason=f"{taken} stands for it") for name in others]
        template = next((name for name in others if _fit(languages[name], project)[1]), None)
        if template and (count := _lacking(folder.files[taken], folder.files[template], options)):
            warnings.append(
                f"{taken} lacks {counted(count, 'source')} of {template}, which Riffle does not add. "
                "Update it from that file, as with msgmerge, and add the folder again."
            )
    return replace(folder, files=dict(sorted(files.items())), left_out=left_out, stand_ins=stand_ins), warnings


def check_translations(
    name: str, copy: Path, options: ReadOptions, sibling_languages: Sequence[str], *, is_stand_in: bool
) -> str | None:
    """Refuse translations that would count as finished in two languages, or warn if only their path suggests it."""
    own, named = options.target_lang or "", _named_in(name, options.target_lang)
    if closeness(named or "", own):
        return None
    siblings = [language for language in sibling_languages if _base(language) != _base(own)]
    is_foreign = named and _base(named) not in (_base(own), _base(options.source_lang or ""))
    other = named if is_foreign or (is_stand_in and named) else next(iter(siblings), None)
    pairs = _translations(copy, options, own) if other else []
    if not pairs or pairs != _translations(copy, options, other):
        return None
    cause = f"{name} does not say which language its translations are in"
    fix = "State it in the file's header or in the column's heading"
    if siblings or is_stand_in:
        raise RiffleError(
            f"{cause}, so they would count as both {own} and {other}. {fix}, or add the file to one project alone "
            "and exclude it here."
        )
    return f"{cause}. They count as {own}, although its path suggests {other}. {fix}, or undo this and exclude it."


def _twins(folder: Folder, project: Project, options: ReadOptions) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Each set of files that differ only in their language, and the one of them that fits the project best."""
    groups: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    stated = {name: _language(path) for name, path in folder.files.items() if not named_format(path).has_keys}
    for name, language in stated.items():
        language = language or _named_in(name, project.target_lang)
        groups[_in_language(name, language, "\0").replace(".pot", ".po")][name] = language
    for languages in groups.values():
        best = max(languages, key=lambda name: (_fit(languages[name], project), bool(stated[name])))
        # A path can look like a language by chance, as io.po and os.po do. So such twins must share their sources.
        doubtful = [name for name in languages if languages[name] != stated[name]]
        compared = [name for name in languages if name != best and (name in doubtful or best in doubtful)]
        sources = set(sources_in(folder.files[best], options, COMPARED_UNITS) if compared else ())
        for name in compared:
            theirs = set(sources_in(folder.files[name], options, COMPARED_UNITS))
            if 2 * len(sources & theirs) < max(1, min(len(sources), len(theirs))):
                del languages[name]
                yield name, {name: stated[name]}
        yield best, languages if len(languages) > 1 else {best: stated[best]}


def _named_in(name: str, wanted: str | None) -> str | None:
    """The language that a path seems to name: the wanted one if it does, or else its last two-letter code."""
    if _in_language(name, wanted, "\0") != name:
        return wanted
    return next((tag for tag in reversed(_TAG.findall(name)) if (found := parse(tag)) and found.is_valid()), None)


def _base(tag: str) -> str | None:
    return found.language if (found := parse(tag)) else tag


def _translations(path: Path, options: ReadOptions, language: str | None) -> list[tuple[str, str]]:
    """The first that the file gives to a project into that language."""
    units = read_units(path, options.model_copy(update={"target_lang": language, "need_targets": False}))
    pairs = ((unit.source, text) for unit in units if (text := unit.target or unit.unfinished) and not unit.plural)
    try:
        return list(islice((pair for pair in pairs if pair[0] != pair[1]), COMPARED_UNITS))
    except FormatError:
        return []


def _lacking(path: Path, template: Path, options: ReadOptions) -> int:
    """A key-based catalogue has no source in common with its template, and cannot be compared."""
    if not is_bilingual(path):
        return 0
    own, wanted = (set(sources_in(each, options, None)) for each in (path, template))
    return len(wanted - own) if own & wanted else 0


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
