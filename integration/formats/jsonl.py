"""JSON Lines: an object a line, with `source` and perhaps `target`, `id`, `context`, `note` and `status`."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from .document import Document
from .errors import FormatError
from .files import is_unicode, read_lines
from .headings import CONTEXT, ID, MAX_LENGTH, NOTE, STATUS, length_limit, understand
from .invisible import invisible_problem
from .languages import SOURCE, TARGET
from .options import ReadOptions
from .records import LeftOut, Unit
from .statuses import apply_statuses

ROLES = (SOURCE, TARGET, ID, CONTEXT, NOTE, STATUS, MAX_LENGTH)


class JsonLines(Document):
    def units(self) -> Iterator[Unit]:
        return (unit for unit, _ in units_with_records(self.path, self.options, self.left_out))


def units_with_records(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[tuple[Unit, dict[str, Any]]]:
    keys_of = lru_cache(maxsize=256)(partial(_keys, options))
    decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None).decode
    found_target = False
    for row, line in enumerate(read_lines(path, options.encoding), 1):
        if line.isspace() or not line:
            continue
        try:
            record = decode(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise FormatError('this is not a JSON object. Write one a line, as in {"source": "Hello"}.', row)
        # Hugging Face data sets keep their languages one level down.
        if isinstance(record.get("translation"), dict):
            record |= record.pop("translation")
        keys = keys_of(tuple(record))
        if keys[0] is None:
            cause = (
                f'there is no key "{options.source_column or SOURCE}". Add it, or name another with --source-column.'
            )
            raise FormatError(cause, row)
        found_target = found_target or keys[1] is not None
        values = list(map(record.get, keys))
        if "\\u" in line or not all(value is None or type(value) is str for value in values):
            values = _texts(keys, values, row)
        source, target, unit_id, context, note, status, limit = values
        if target and target.isspace():
            target = None
        if source and not source.isspace():
            unit = Unit(source, target or None, unit_id or None, context or None, note or None, row)
            unit.max_length, unit.problem = length_limit(limit), invisible_problem(source)
            apply_statuses(unit, status or "")
            yield unit, record
        else:
            left_out(row, "no source text")
    if options.target_column and not found_target:
        raise FormatError(f'no line has the key "{options.target_column}". Check --target-column.')


def _keys(options: ReadOptions, keys: tuple[str, ...]) -> list[str | None]:
    """The key that holds each role, if any does."""
    headings = {key: understand(key, options.source_lang, options.target_lang) for key in keys}
    named = {SOURCE: options.source_column, TARGET: options.target_column}
    # Beside keys that are language tags, "source" tells where the text is from.
    tagged = {heading.role for heading in headings.values() if heading.language} >= {SOURCE, TARGET}
    found = []
    for role in ROLES:
        if name := named.get(role):
            found.append(name if name in keys else None)
        elif role in keys and not (tagged and role in named):
            found.append(role)
        else:
            fitting = [key for key, heading in headings.items() if heading.role == role]
            found.append(max(fitting, key=lambda key: headings[key].rank, default=None))
    return found


def _texts(keys: list[str | None], values: list[Any], row: int) -> list[str | None]:
    """A context or a note that is a list or an object is shown as JSON."""
    texts = []
    for role, key, value in zip(ROLES, keys, values, strict=True):
        if value is not None and not isinstance(value, str):
            if role in (SOURCE, TARGET):
                raise FormatError(f'"{key}" is not text. Give it one string.', row)
            value = json.dumps(value, ensure_ascii=False) if value else None
        if value and ("\0" in value or not is_unicode(value)):
            raise FormatError(f'"{key}" has a \\u escape that is not a character. Remove it.', row)
        texts.append(value)
    return texts


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        for unit in units:
            fields = {"target": unit.target, "id": unit.unit_id, "context": unit.context, "note": unit.note}
            if unit.unfinished and not unit.target:
                fields |= {"target": unit.unfinished, STATUS: "machine" if unit.machine else "fuzzy"}
            file.write(encode({"source": unit.source} | {key: text for key, text in fields.items() if text}) + "\n")
