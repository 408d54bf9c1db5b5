"""An experiment's folder: its design, and its rows as they come."""

import json
import os
import platform
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ...integration.formats.files import replacing
from ..errors import Conflict
from ..settings import ProjectSettings
from .rows import Row

DESIGN_FILE, RESULTS_FILE, TIMES_FILE, LOCK_FILE = "design.json", "results.jsonl", "times.jsonl", ".lock"
_LIBRARIES = ("riffle-mt", "torch", "transformers", "sacrebleu", "numpy", "scipy", "faiss-cpu")


class Notebook:
    """Times are kept apart from results, so that a resumed experiment has the very rows of an unbroken one."""

    def __init__(self, out: Path) -> None:
        self.out, self._writing = out, threading.Lock()
        self.rows, self.times = read_rows(out / RESULTS_FILE), read_rows(out / TIMES_FILE)

    def find(self, key: Row) -> Row | None:
        return next((row for row in self.rows if key.items() <= row.items()), None)

    def once(self, key: Row, run: Callable[[], Row]) -> Row:
        """The row with these values, which is run and appended if there is none."""
        if row := self.find(key):
            return row
        started = time.monotonic()
        row = json.loads(json.dumps(key | run()))
        with self._writing:
            _append(self.out / RESULTS_FILE, self.rows, row)
            _append(self.out / TIMES_FILE, self.times, key | {"seconds": round(time.monotonic() - started, 2)})
        return row

    def rewrite(self, rows: list[Row], times: list[Row]) -> None:
        with self._writing:
            self.rows, self.times = rows, times
            write_rows(self.out / RESULTS_FILE, rows)
            write_rows(self.out / TIMES_FILE, times)

    def design(self) -> dict[str, Any]:
        return json.loads((self.out / DESIGN_FILE).read_text("utf-8"))


@contextmanager
def opened(out: Path, design: dict[str, Any]) -> Iterator[Notebook]:
    """Refuses a folder that holds anything but an experiment of this design."""
    path, design = out / DESIGN_FILE, json.loads(json.dumps(design))
    stored = _stored_design(out)
    versions = stored.pop("versions", [])
    if "settings" in stored:  # A setting that is newer than the experiment had its default.
        defaults = ProjectSettings().model_dump(mode="json", include=set(design["settings"]))
        # Older releases bought matches, as simulations and the papers' presets still do.
        stored["settings"] = defaults | {"buy_matches": design["settings"]["buy_matches"]} | stored["settings"]
        if "dev" in stored["data"]:  # No set is bought then, and these two once had other defaults.
            stored["settings"] |= {name: design["settings"][name] for name in ("dev_sentences", "test_sentences")}
        stored["settings"] = {name: stored["settings"][name] for name in design["settings"]}
    if stored and stored != design:
        raise Conflict(
            f"{out} holds an experiment with other data or settings ({', '.join(_differences(stored, design))}). "
            "Run it as before, or choose another --out."
        )
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise Conflict(f"Another command is writing to {out}. Wait for it, or choose another --out.") from None
    with lock:
        now = {"python": platform.python_version(), "machine": platform.machine()} | {n: version(n) for n in _LIBRARIES}
        with replacing(path) as temporary:
            recorded = design | {"versions": versions if now in versions else [*versions, now]}
            temporary.write_text(json.dumps(recorded, indent=2) + "\n", encoding="utf-8")
        yield Notebook(out)


def _stored_design(out: Path) -> dict[str, Any]:
    if not out.exists() or (out.is_dir() and all(path.name.startswith(".") for path in out.iterdir())):
        return {}
    try:
        return dict(json.loads((out / DESIGN_FILE).read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        raise Conflict(f"{out} holds other files, and no experiment. Choose another --out.") from None


def _differences(stored: dict[str, Any], wanted: dict[str, Any]) -> Iterator[str]:
    for name in stored | wanted:
        old, new = stored.get(name), wanted.get(name)
        if name in ("settings", "data") and isinstance(old, dict) and isinstance(new, dict):
            yield from _differences(old, new)
        elif old != new:
            yield f"{name} differs" if isinstance(old, dict) else f"{name} was {old}"


def read_rows(path: Path) -> list[Row]:
    """A last line that a crash cut short is dropped, and its run is made again."""
    if not path.exists():
        return []
    whole = (content := path.read_bytes())[: content.rfind(b"\n") + 1]
    os.truncate(path, len(whole))
    try:
        return [json.loads(line) for line in whole.splitlines() if line.strip()]
    except ValueError as error:
        raise Conflict(f"{path} has a damaged line ({error}). Delete that line to make its run again.") from None


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _append(path: Path, rows: list[Row], row: Row) -> None:
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(row), file=file, flush=True)
        os.fsync(file.fileno())
    rows.append(row)
