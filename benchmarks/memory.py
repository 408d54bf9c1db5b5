"""What decoding with a memory gains in chrF++, and what it costs in time.

    python -m benchmarks.memory TRACK --words 1200 --work FOLDER [--models FOLDER] [--cases ...] [--seeds ...] [--test]
    python -m benchmarks.memory TRACK --words 1200 --work FOLDER --time [--first-use]

Each case is a real project, which tunes itself and never holds the test set:

    pool       the model of --words, with the rest of the pool as memory
    small      the same model, with as many pairs again as memory
    untrained  the base model, with the pool as memory and no dev set

Without --test the projects are only prepared. Models and projects are kept, so a stopped run resumes.
--time decodes the test sources for the first seed of `pool`. With --first-use no example has been read before.
"""

import argparse
import json
import shutil
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from riffle.server.actions import imports, projects, translating
from riffle.server.jobs.decoding import Translate
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.loop.models import neighbours
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.store import projects as stored
from riffle.server.store.imports import Role
from riffle.server.translation.terms import Glossary, Term
from riffle.server.workspace import Workspace
from riffle.training.decoding.hints import Hints
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.metrics import Statistics, gain_interval
from riffle.training.results import Pair

from .codes_released import tuned
from .recording import record, recorded
from .train_tracks import Track, read_track, track_arguments


class Case:
    def __init__(self, track: Track, arguments: argparse.Namespace, name: str, seed: int | None) -> None:
        folder = arguments.work / f"{name}-{seed}"
        if is_new := not (made := folder / "made").exists():
            shutil.rmtree(folder, ignore_errors=True)
        self.loop = Loop(workspace := Workspace(folder), InlineRunner())
        if is_new:
            model = tuned(track, (arguments.models or arguments.work) / f"current-{seed}", seed)
            project, _ = projects.create(workspace.db, "case", "en", track.spec().target_lang, str(model))
            memory = track.unused[: len(track.train)] if name == "small" else track.unused
            roles: dict[Role, list[Pair]] = {"labeled": track.train, "dev": track.dev, "memory": memory}
            if seed is None:
                roles = {"memory": track.train + memory}
            for role, pairs in roles.items():
                rows = (json.dumps({"source": source, "target": target}) for source, target in pairs)
                (path := folder / f"{role}.jsonl").write_text("\n".join(rows), "utf-8")
                imports.add(workspace, project, path, role=role)
            made.write_text(str(project.id))
        self.project = stored.by_id(workspace.db, int(made.read_text()))
        self.champion = ensure_champion(self.loop, self.project)
        self.setting = neighbours.in_force(self.loop, self.project, self.champion, may_tune=True)

    def hints(self, sources: list[str]) -> list[Hints]:
        return self.setting.hints(self.loop.db, self.project, sources)

    def decode(self, sources: list[str], hints: list[Hints]) -> list[str]:
        job = Translate(self.loop.spec(self.champion), sources, DecodeSettings(), True, hints, self.setting.keys)
        return [output.text for output in self.loop.run(self.project, job)]


def quality(case: Case, track: Track) -> dict[str, object]:
    sources, references = map(list, zip(*track.test, strict=True))
    suggestions = translating.translate(case.loop, case.project, sources)
    texts = {
        "plain": case.decode(sources, []),
        "pipeline": [suggestion.text for suggestion in suggestions],
    }
    return {
        "strength": case.setting.strength and vars(case.setting.strength),
        **{name: round(Statistics(own, references).score(), 2) for name, own in texts.items()},
        "gain": [round(end, 2) for end in gain_interval(texts["pipeline"], texts["plain"], references)],
        "not_by_the_model": sum(suggestion.origin != "model" for suggestion in suggestions),
    }


def times(case: Case, track: Track, work: Path, first_use: bool) -> None:
    """Looking up the examples and the terms is part of the time."""
    if not (path := work / "glossary.json").exists():
        from .terms_glossary import draw_glossary  # Only this needs a lemmatiser.

        path.write_text(json.dumps(draw_glossary(track.train + track.unused, 50)))
    glossary = Glossary(Term(*entry) for entry in json.loads(path.read_text()).items())
    sources = [source for source, _ in track.test]

    def with_terms() -> list[Hints]:
        pairs = zip(sources, case.hints(sources), strict=True)
        return [replace(hints, terms=glossary.term_hints(source)) for source, hints in pairs]

    ways = {"plain": list, "memory": lambda: case.hints(sources)} | ({} if first_use else {"memory_terms": with_terms})
    case.decode(sources[:8], [])
    row: dict[str, object] = {"track": track.name, "first_use": first_use, "sources": len(sources)}
    with TemporaryDirectory(dir=work) as empty:
        if first_use:
            case.setting = replace(case.setting, keys=Path(empty))
        for name, hints in ways.items():
            wall, cpu = time.perf_counter(), time.process_time()
            case.decode(sources, hints())
            row[name] = {"seconds": round(time.perf_counter() - wall, 2), "cpu": round(time.process_time() - cpu, 2)}
    record("memory_time", row)


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the projects")
    parser.add_argument("--models", type=Path, help="the work folder of benchmarks.codes, to reuse its models")
    parser.add_argument("--cases", nargs="+", choices=(cases := ["pool", "small", "untrained"]), default=cases)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--test", action="store_true", help="score test, and record the results")
    parser.add_argument("--time", action="store_true")
    parser.add_argument("--first-use", action="store_true")
    arguments = parser.parse_args()
    track = read_track(arguments)
    if arguments.time:
        times(Case(track, arguments, "pool", arguments.seeds[0]), track, arguments.work, arguments.first_use)
        return
    for name in arguments.cases:
        for seed in [None] if name == "untrained" else arguments.seeds:
            if not recorded("memory", **(key := {"track": track.name, "case": name, "seed": seed})):
                case = Case(track, arguments, name, seed)
                if arguments.test:
                    record("memory", key | quality(case, track))


if __name__ == "__main__":
    main()
