"""runs.json: which project of a simulation's workspace ran which arm and seed, and with what code."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ...integration.formats.files import replacing
from ..errors import Conflict
from ..store.projects import Project

RUNS_FILE = "runs.json"


@dataclass(frozen=True)
class Run:
    project: str
    arm: str
    seed: int
    strategy: str
    code: str | None
    """None for a run of a release that did not record it."""
    model: str
    weights_sha256: str | None
    settings: dict[str, Any]
    """Those that the arm changes."""
    metric_code: str | None = None
    is_from_python: bool = False
    replaced: bool = False


class RunList:
    def __init__(self, out: Path, stored: list[Project], design: dict[str, Any]) -> None:
        self._path = out / RUNS_FILE
        try:
            self.every = TypeAdapter(list[Run]).validate_json(self._path.read_bytes())
        except FileNotFoundError:
            self.every = [_of_earlier_release(project, design) for project in stored]
            self._save()
        except ValidationError:
            raise Conflict(f"{self._path} is not as Riffle wrote it. Restore it, or choose another --out.") from None

    @property
    def current(self) -> list[Run]:
        return [run for run in self.every if not run.replaced]

    def add(self, run: Run) -> None:
        self.every.append(run)
        self._save()

    def mark_replaced(self, runs: list[Run]) -> None:
        self.every = [replace(run, replaced=True) if run in runs else run for run in self.every]
        self._save()

    def _save(self) -> None:
        with replacing(self._path) as temporary:
            temporary.write_text(json.dumps(list(map(asdict, self.every)), indent=2) + "\n", encoding="utf-8")


def _of_earlier_release(project: Project, design: dict[str, Any]) -> Run:
    strategy, seed = project.settings.strategy, project.settings.seed
    return Run(project.name, strategy, seed, strategy, None, design["model"], design["weights_sha256"], {})
