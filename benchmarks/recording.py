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
