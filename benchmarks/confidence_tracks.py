"""The projects and models that the benchmarks of confidence and of the endpoint share."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from riffle.server.actions import imports, projects
from riffle.server.store.projects import Project
from riffle.server.workspace import Workspace
from riffle.training.results import Pair

from .train_tracks import Track, read_track

WORDS = 1200
SCHEDULES = {"ui-de": {"learning_rate": 5e-4, "epochs": 8}, "everyday-af": {"learning_rate": 1e-3, "epochs": 20}}


def arguments_of(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracks", type=Path, help="the folder that holds ui-de, everyday-af and medical-fr")
    parser.add_argument("--work", type=Path, required=True, help="a folder for what a stopped run resumes from")
    return parser


def track_named(tracks: Path, name: str) -> Track:
    return read_track(argparse.Namespace(track=tracks / name, rows=None, words=WORDS))


def tuned(track: Track, work: Path) -> Path:
    """One plain fine-tune on the pool's first words, which are in random order."""
    if not (folder := work / track.name).exists():
        from riffle.training.trainer import train

        work.mkdir(parents=True, exist_ok=True)
        train(track.request(folder, shuffles=1, **SCHEDULES[track.name]), ["cpu"])
    return folder


def project_with(workspace: Workspace, track: Track, model: Path | str, sets: Mapping[str, Sequence[Pair]]) -> Project:
    """A project named after the track, with pairs by role."""
    project, _ = projects.create(workspace.db, track.name, "en", track.spec().target_lang, str(model))
    for role, pairs in sets.items():
        if pairs:
            path = workspace.home / f"{role}.jsonl"
            path.write_text("".join(json.dumps({"source": s, "target": t}) + "\n" for s, t in pairs), "utf-8")
            imports.add(workspace, project, path, role=role)
    return project
