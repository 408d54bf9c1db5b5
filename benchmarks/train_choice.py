"""The best of 10 shuffles on dev, and Riffle's rule for choosing a round's winner beside a plain argmax.

    python -m benchmarks.train_choice CORPORA/tracks/ui-de --rows 200 --work /tmp/choice --schedule 1e-3x6

Rounds are groups of 4 of the shuffles, with their soup. Dev and 400 unused pool pairs are split again and again into
a dev set to choose on and a rest to judge the choice on. Test is read once, for the best of 10.
"""

import json
import random
from pathlib import Path

import numpy as np

from benchmarks.recording import record
from benchmarks.train_tracks import Track, read_track, track_arguments
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.evaluation import evaluate
from riffle.training.metrics import Statistics
from riffle.training.models.translator import load
from riffle.training.sweep.choice import shuffle_beats_soup
from riffle.training.sweep.soup import Soup, restore
from riffle.training.trainer import train

SHUFFLES, GROUP, GROUPS, HELD_OUT, SPLITS, RESAMPLES = 10, 4, 10, 400, 50, 100


def shuffle(track: Track, work: Path, schedule: str, seed: int) -> Path:
    rate, epochs = schedule.split("x")
    if not (out := work / f"shuffle-{seed}").exists():
        request = track.request(out, seed, shuffles=1, learning_rate=float(rate), epochs=int(epochs))
        train(request.model_copy(update={"always_promote": True, "dev": track.dev[:8]}), ["cpu"])
    return out


def judged(track: Track, members: list[Path]) -> Statistics:
    """The counts of the members' soup on dev and then the held-out pairs."""
    sources, references = zip(*track.dev, *track.unused[:HELD_OUT], strict=True)
    kept = members[0].with_name("+".join(member.name for member in members) + ".json")
    if not kept.exists():
        soup = Soup()
        for member in members:
            soup.add(member.name, load(track.spec(member)).model)
        translator = load(track.spec(members[0]))
        restore(translator.model, soup.weights)
        kept.write_text(json.dumps(translate(translator, sources, DecodeSettings())))
    return Statistics(json.loads(kept.read_text()), references)


def compare(shuffles: list[Statistics], soup: Statistics, sentences: int, dev_size: int) -> list[float]:
    """The mean held-out score of the rule's choice, of the argmax and of a shuffle, over the splits."""
    chance, scores = np.random.default_rng(0), []
    for _ in range(SPLITS):
        dev, rest = np.split(chance.permutation(sentences), [dev_size])
        best = max(shuffles, key=lambda one: one.score(dev))
        lead, resamples = best.score(dev) - soup.score(dev), chance.choice(dev, (RESAMPLES, dev_size))
        leads = np.array([best.score(resample) - soup.score(resample) for resample in resamples])
        by_rule, by_argmax = best if shuffle_beats_soup(lead, leads, GROUP) else soup, best if lead > 0 else soup
        scores.append([by_rule.score(rest), by_argmax.score(rest), np.mean([one.score(rest) for one in shuffles])])
    return np.mean(scores, axis=0).tolist()


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--schedule", required=True, metavar="RATExEPOCHS")
    arguments = parser.parse_args()
    track = read_track(arguments)
    folders = [shuffle(track, arguments.work, arguments.schedule, seed) for seed in range(100, 100 + SHUFFLES)]
    singles = {folder: judged(track, [folder]) for folder in folders}
    on_dev = {folder: round(one.score(np.arange(len(track.dev))), 2) for folder, one in singles.items()}
    test = evaluate(load(track.spec(max(on_dev, key=on_dev.__getitem__))), track.test, DecodeSettings())
    row = {"track": track.name, "pairs": len(track.train), "schedule": arguments.schedule}
    row |= {"dev_chrf": list(on_dev.values()), "best_on_dev_test_chrf": round(test.chrf, 2)}

    groups = [sorted(random.Random(group).sample(folders, GROUP)) for group in range(GROUPS)]
    for size in (100, 200):
        rounds = [([singles[one] for one in group], judged(track, group)) for group in groups]
        rule, argmax, single = np.array([compare(*one, len(track.dev) + HELD_OUT, size) for one in rounds]).T
        means = {"rule": rule.mean(), "argmax": argmax.mean(), "one_shuffle": single.mean()}
        row[f"dev_of_{size}"] = {name: round(mean, 2) for name, mean in means.items()} | {
            "rule_minus_argmax": np.round(rule - argmax, 2).tolist()
        }
    record("train_choice", row)


if __name__ == "__main__":
    main()
