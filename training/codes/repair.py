"""Mends the placeholders that a model has mangled, where the source leaves no doubt how."""

import re

from .code import Code
from .comparing import _compared, placeholder_problem
from .comparing import _differences as differences

# Each code costs a pass over the text. No sentence has this many, and a longer text is left as it is.
_MOST_CODES = 100
_CLOSING_MARKS = " .!?…:。！？"


def repair_placeholders(source: str, translation: str) -> str:
    """Undo spacing, case, renaming and repeats, and put back what was dropped from either end.

    A placeholder dropped from mid-sentence has no certain place and stays lost: ask `placeholder_problem` afterwards.
    """
    wanted, _ = paired_codes(source, translation)
    if not translation.strip() or not 0 < len(wanted) <= _MOST_CODES or any(code.kind == "icu" for code in wanted):
        return translation
    for mend in (_respell, _rename, _drop_added, _restore_ends):
        if placeholder_problem(source, translation) is None:
            break
        translation = mend(source, translation)
    return translation


def _respell(source: str, translation: str) -> str:
    """Models write "% S" for "%s" and "< / b >" for "</b>", or use full-width forms."""
    lost, _ = differences(*paired_codes(source, translation))
    for text in sorted(dict.fromkeys(code.text for code in lost), key=len, reverse=True):
        letters = [
            f"[{re.escape(c)}{chr(ord(c) + 0xFEE0)}]" if "!" <= c <= "~" else re.escape(c) for c in text if c != " "
        ]
        pattern = r"\s*".join(letters) + (r"(?![A-Za-z0-9À-ɏ])" if text[-1].isalnum() else "")
        translation = re.sub(pattern, lambda _, text=text: text, translation, flags=re.IGNORECASE)
    return translation


def _rename(source: str, translation: str) -> str:
    """Models translate "{name}" into "{Nom}". As many strangers as losses of one shape are taken in order."""
    lost, added = differences(*paired_codes(source, translation))
    changes = []
    for shape in set(map(_shape, lost)):
        originals, strangers = ([code for code in codes if _shape(code) == shape] for codes in (lost, added))
        if len(originals) == len(strangers):
            changes += [(stranger, original.text) for stranger, original in zip(strangers, originals, strict=True)]
    return _replace(translation, changes)


def _drop_added(source: str, translation: str) -> str:
    lost, added = differences(*paired_codes(source, translation))
    # A stranger may be marking the place of something lost, and then a person should see it.
    return translation if lost else _replace(translation, [(code, "") for code in added])


def _restore_ends(source: str, translation: str) -> str:
    wanted, found = paired_codes(source, translation)
    lost, added = differences(wanted, found)
    if added:
        return translation
    kept = {code.key for code in found}
    gone = [code for code in lost if code.key not in kept]
    head = 0
    while gone and not source[head : gone[0].start].strip():
        head = gone.pop(0).end
    tail = end = len(source.rstrip(_CLOSING_MARKS))
    while gone and not source[gone[-1].end : tail].strip():
        tail = gone.pop().start
    body = translation.rstrip(_CLOSING_MARKS) if end < len(source) else translation
    marks = translation[len(body) :]
    if tail < end:
        if body and source[:tail].rstrip().endswith(":") and marks.strip() == ":":
            body, marks = translation.rstrip(), ""
        body = body.rstrip() + source[len(source[:tail].rstrip()) : end]
    if head:
        body = source[: len(source) - len(source[head:].lstrip())] + body.lstrip()
    return body + marks


def _shape(code: Code) -> tuple[str, bool, bool]:
    return code.kind, code.text[1:2] == "/", code.text.endswith("/>")


def _replace(text: str, changes: list[tuple[Code, str]]) -> str:
    pieces, position = [], 0
    for code, replacement in sorted(changes, key=lambda change: change[0].start):
        before = text[position : code.start]
        spare_space = not replacement and not text[code.end : code.end + 1].isalnum()
        pieces += [before.removesuffix(" ") if spare_space else before, replacement]
        position = code.end
    return "".join([*pieces, text[position:]])


def paired_codes(source: str, translation: str) -> tuple[list[Code], list[Code]]:
    wanted, found = _compared(source, translation, ()), _compared(translation, source, ())
    return wanted, found
