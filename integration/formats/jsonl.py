"""JSON Lines: an object a line, with `source` and perhaps `target`, `id`, `context` and `note`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from .errors import FormatError
from .files import read_lines
from .options import ReadOptions
from .records import LeftOut, Unit


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    for row, line in enumerate(read_lines(path, options.encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            source, target = record["source"], record.get("target")
        except (ValueError, KeyError, TypeError) as error:
            raise FormatError('this is not a JSON object with a "source". Correct the line.', row) from error
        if source.strip():
            yield Unit(source, target or None, record.get("id"), record.get("context"), record.get("note"), row)


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8", newline="") as file:
        for unit in units:
            fields = {"target": unit.target, "id": unit.unit_id, "context": unit.context, "note": unit.note}
            file.write(encode({"source": unit.source} | {key: text for key, text in fields.items() if text}) + "\n")
