"""Where results go."""

import json
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).parent / "results"


def record(name: str, row: dict[str, Any]) -> None:
    """Print a result and add it to results/NAME.jsonl."""
    line = json.dumps(row)
    print(line, flush=True)
    with (RESULTS / f"{name}.jsonl").open("a", encoding="utf-8") as file:
        print(line, file=file)


def recorded(name: str, **wanted: Any) -> list[dict[str, Any]]:
    """The rows of results/NAME.jsonl that have these values."""
    path = RESULTS / f"{name}.jsonl"
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines()) if path.exists() else ()
    return [row for row in rows if wanted.items() <= row.items()]
