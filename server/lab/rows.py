"""A row of an experiment's results, as it stands in results.jsonl."""

from typing import Any

Row = dict[str, Any]
