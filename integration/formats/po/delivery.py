"""Deliver PO. The model's work, and anything that needs a look, is fuzzy and has a comment that says which."""

import re
from functools import partial
from pathlib import Path

import polib

from ..errors import FormatError
from ..languages import closeness
from ..records import Unit
from ..rendering import MACHINE_NOTE, PROBLEM_NOTE, Renderer
from .entries import open_catalogue
from .reading import Reader, people_comments
from .writing import header_text

# Each pattern also takes its bare sign, since a stray one fails `msgfmt -c` too.
PRINTF = re.compile(r"%%|%(?:\([^()]*\)|\d+\$|<\w+>|\{\w+\})?[-+ #0']*[\d*$.]*(?:<\w+>|[hlLqjzt]*[^\s\d])?")
BRACES = re.compile(r"\{[^{}]*\}|[{}]")
DIRECTIVES = {
    **dict.fromkeys(["python-brace", "perl-brace", "csharp", "c++", "rust"], BRACES),
    **dict.fromkeys(["qt", "qt-plural", "kde", "smalltalk", "ycp"], re.compile(r"%L?(?:\d+|n)")),
    **dict.fromkeys(["lisp", "scheme"], re.compile(r"~[\d,:@]*.?")),
    "java": re.compile(r"\{[^{}]*\}|[{}]|(?<!')'(?!')"),
    "kde-kuit": re.compile(r"%\d+|<[^<>]*>|[<>]"),
    "sh": re.compile(r"\$\{?\w*\}?"),
}
FREE_ORDER = re.compile(r"%\(|%\d+\$|%L?\d+$|[{$]\W?\w")


def deliver(original: Path, out: Path, renderer: Renderer) -> None:
    header, entries = open_catalogue(original, renderer.options.encoding)
    reader = Reader(header, renderer.options)
    if reader.reversed:
        raise FormatError("its message ids are in the target language already, so there is nothing to deliver.")
    language = None if closeness(reader.language or "", reader.wanted[1]) else reader.wanted[1]
    with out.open("w", encoding="utf-8", newline="") as file:
        file.write(header_text(header, language, reader.forms.rule))
        for entry in entries:
            if units := reader.units(entry):
                _translate(entry, units, reader, renderer)
            if reader.has_target or not entry.obsolete:
                file.write("\n" + entry.__unicode__(0))


def _translate(entry: polib.POEntry, units: list[Unit], reader: Reader, renderer: Renderer) -> None:
    renderings = [renderer.whole(unit, partial(_format_problem, entry.flags, unit)) for unit in units]
    problem = next((each.problem for each in renderings if each.problem), None)
    human = all(each.human for each in renderings)
    changed = [each.text for each in renderings] != [unit.target for unit in units]
    if not entry.msgid_plural:
        entry.msgstr = renderings[0].text
    else:
        forms, old = reader.forms, entry.msgstr_plural if all(unit.target for unit in units) else {}
        singular, plural = renderings[0].text, renderings[-1].text
        entry.msgstr_plural = {form: (not forms.simple and old.get(form)) or plural for form in range(forms.count)}
        entry.msgstr_plural |= {forms.singular: singular, forms.plural: plural}
        if changed and not forms.simple and not problem:
            problem = f"the language's {forms.count} plural forms were filled from the source's two"
            renderer.flag(units[0].row, problem)
    marks = [people_comments(entry), not human and MACHINE_NOTE, problem and PROBLEM_NOTE + " ".join(problem.split())]
    entry.tcomment = "\n".join(mark for mark in marks if mark)
    entry.flags = ["fuzzy"] * bool(problem or not human) + [flag for flag in entry.flags if flag != "fuzzy"]
    entry.previous_msgctxt = entry.previous_msgid = entry.previous_msgid_plural = None


def _format_problem(flags: list[str], unit: Unit, text: str) -> str | None:
    """At least as strict as `msgfmt -c`, which passes over whatever is marked fuzzy."""
    for flag in flags if text != unit.target else ():
        if flag.endswith("-format") and not flag.startswith("no-"):
            pattern = DIRECTIVES.get(flag.removeprefix("possible-").removesuffix("-format"), PRINTF)
            if _arguments(pattern.findall(text)) != _arguments(pattern.findall(unit.source)):
                return f"the {flag} placeholders differ from the source's"
    return None


def _arguments(directives: list[str]) -> list[str]:
    """The directives in the order of their arguments, so that `%2$d %1$s` is the same as `%s %d`."""
    directives = [each for each in directives if each != "%%"]
    numbered = [re.fullmatch(r"%(\d{1,3})\$([^$]*)", each) for each in directives]
    ordered = sorted((int(match[1]), match[2]) for match in numbered if match)
    if [number for number, _ in ordered] == list(range(1, len(directives) + 1)):
        return ["%" + rest for _, rest in ordered]
    return sorted(directives) if all(FREE_ORDER.match(each) for each in directives) else directives
