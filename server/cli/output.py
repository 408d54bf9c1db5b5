"""Results go to stdout, and everything else to stderr."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ...training.progress import Progress

if TYPE_CHECKING:
    from pydantic import BaseModel

LOG_SECONDS = 5

# A terminal would act on these, and they can come with any text.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(*lines: str) -> None:
    for line in lines:
        print(_inert(line), flush=True)


def tell(*notices: str) -> None:
    for notice in notices:
        print(_inert(notice), file=sys.stderr, flush=True)


def tell_kept(kept: Mapping[Path, Path]) -> None:
    tell(*(f"Riffle had not written the {out} that was there, so it is kept as {old}." for out, old in kept.items()))


def fail(message: str) -> NoReturn:
    tell(f"Error: {message}")
    sys.exit(1)


def show_json(result: "BaseModel | Sequence[BaseModel]") -> None:
    is_list = isinstance(result, Sequence)
    plain = [each.model_dump(mode="json") for each in result] if is_list else result.model_dump(mode="json")
    print(json.dumps(plain, indent=2, ensure_ascii=False))


def as_setting(value: object) -> str:
    """The value as one writes it after --set."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def show_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_inert(_cell(value))) for value in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def show_items(items: "Sequence[BaseModel]", as_json: bool, *fields: str) -> None:
    if as_json:
        show_json(items)
    else:
        show_table(
            [name.replace("_", " ") for name in fields], ([getattr(item, name) for name in fields] for item in items)
        )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    columns += progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("starting", total=None)
        # The small excess keeps rich from taking the end of a stage for the end of the work, and stopping its clock.
        yield lambda stage, done, total: bar.update(
            task, description=_inert(stage), completed=done * bool(total), total=total + 0.001
        )


def _logged_progress() -> Progress:
    last = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            tell(f"{stage}: {done:,} of {total:,}" if total else stage)

    return report


def _inert(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else str(value)
