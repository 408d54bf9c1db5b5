"""How often machine text uses a glossary, and what that costs in chrF++ and in time.

    python -m benchmarks.terms TRACK --words 1200 --work FOLDER [--models FOLDER] [--other-words] [--test]

The glossary has 50 nouns from the pool, or with --other-words 20 verbs, adjectives and the like. Without --test the
set is dev and 400 unused pairs of the pool, and nothing is recorded. The texts that changed are written to FOLDER.
"""

import json
import time
from pathlib import Path
from typing import Any

from riffle.server.translation.terms import Glossary, Term
from riffle.training.decoding.hints import Hints
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.metrics import gain_interval, score_outputs
from riffle.training.models.translator import Translator, load
from riffle.training.results import Pair

from .codes_released import tuned
from .recording import record, recorded
from .terms_glossary import draw_glossary, forms, occurrences, uses
from .train_tracks import read_track, track_arguments


def decode(translator: Translator, sources: list[str], glossary: Glossary) -> tuple[list[str], float]:
    """The texts, and the CPU seconds with the look-up of terms."""
    start = time.process_time()
    hints = [Hints(terms=glossary.term_hints(source)) for source in sources]
    outputs = translate_outputs(translator, sources, DecodeSettings(), hints=hints)
    return [output.text for output in outputs], time.process_time() - start


def measure(pairs: list[Pair], texts: list[str], seconds: float, terms: dict[str, str]) -> dict[str, Any]:
    return {
        "used": sum(uses(source, text, terms) for (source, _), text in zip(pairs, texts, strict=True)),
        "chrf": round(score_outputs(texts, [target for _, target in pairs], "chrf++").chrf, 2),
        "cpu_seconds": round(seconds, 1),
    }


def compare(translator: Translator, pairs: list[Pair], terms: dict[str, str], changes: Path) -> dict[str, Any]:
    sources, references = map(list, zip(*pairs, strict=True))
    glossary = Glossary(Term(*entry) for entry in terms.items())
    decode(translator, sources[:4], Glossary([]))
    plain, before = decode(translator, sources, Glossary([]))
    texts, after = decode(translator, sources, glossary)
    rows = list(zip(sources, plain, texts, references, strict=True))
    changed = [row for row in rows if row[1] != row[2]]
    changes.write_text(json.dumps(changed, ensure_ascii=False, indent=1), "utf-8")
    lacking = [
        (source, text) for source, _, text, _ in rows if not all(forms(t, text) for t in occurrences(source, terms))
    ]
    return {
        "occurrences": sum(occurrences(source, terms).total() for source in sources),
        "references_use": sum(uses(source, target, terms) for source, target in pairs),
        "without": measure(pairs, plain, before, terms),
        "with": measure(pairs, texts, after, terms),
        "gain": [round(end, 2) for end in gain_interval(texts, plain, references)],
        "changed": len(changed),
        "lacking": len(lacking),
        "lacking_and_flagged": sum(bool(glossary.problem(*pair)) for pair in lacking),
        "flagged": sum(bool(glossary.problem(source, text)) for source, _, text, _ in rows),
    }


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the glossary and the changed texts")
    parser.add_argument("--models", type=Path, help="the work folder of benchmarks.codes, to reuse its models")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--other-words", action="store_true")
    parser.add_argument("--test", action="store_true", help="score test, and record the results")
    arguments = parser.parse_args()
    track, kind = read_track(arguments), "other words" if arguments.other_words else "nouns"
    arguments.work.mkdir(parents=True, exist_ok=True)
    if not (kept := arguments.work / f"{kind}.json").exists():
        drawn = draw_glossary(track.train + track.unused, 50 if kind == "nouns" else 20, kind == "nouns")
        kept.write_text(json.dumps(drawn), "utf-8")
    pairs = track.test if arguments.test else track.dev + track.unused[:400]
    for seed in arguments.seeds:
        key = {"track": track.name, "glossary": kind, "seed": seed}
        if arguments.test and recorded("terms", **key):
            continue
        translator = load(track.spec(tuned(track, (arguments.models or arguments.work) / f"current-{seed}", seed)))
        row = key | compare(
            translator, pairs, json.loads(kept.read_text("utf-8")), arguments.work / f"{kind}-{seed}.json"
        )
        if arguments.test:
            record("terms", row)
        else:
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
