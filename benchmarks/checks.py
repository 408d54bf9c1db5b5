"""False alarms of the checks on human translations, and how many seeded faults they catch.

    python -m benchmarks.checks CORPORA [--catalogs /usr/share/locale] [--split develop] [--show]

Thresholds are chosen on the split `develop`. The split `report` shares no line with it.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import polib

from riffle.server.translation.checks import check_translation, column_warnings
from riffle.training.codes.comparing import placeholder_problem
from riffle.training.codes.markup import find_markup

RESULTS = Path(__file__).parent / "results" / "checks.json"
CATALOG_LANGUAGES = {"develop": ("de", "ja", "ru", "tr"), "report": ("fr", "ko", "pl", "zh_CN")}
MOST_CORRUPTED = 300
FIELD = re.compile(r"%[sdf]")
DIGITS = re.compile(r"\d+")
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопчрстувшжыз")

Pair = tuple[str, str]
# Given a source, its translation and a generator: the faulty translation, or None where the fault cannot occur.
Fault = Callable[[str, str, random.Random], str | None]


def corpora(folder: Path, split: str) -> Iterator[tuple[str, str, list[Pair]]]:
    def lines(path: Path) -> list[str]:
        return path.read_text(encoding="utf-8").rstrip("\n").split("\n")

    develop = split == "develop"
    for track in sorted((folder / "tracks").iterdir()):
        parts = ("pool", "dev") if develop else ("test",)
        rows = [json.loads(line) for part in parts for line in lines(track / f"{part}.jsonl")]
        yield track.name, track.name[-2:], [(row["source"], row["target"]) for row in rows]
    for name, stem in (("flores200", "dev" if develop else "devtest"), ("ntrex", "all"), ("tatoeba", "all")):
        for path in sorted((folder / name).glob(f"{stem}.*")):
            if path.suffix != ".en":
                pairs = list(zip(lines(path.with_suffix(".en")), lines(path), strict=True))
                if stem == "all":
                    pairs = pairs[: len(pairs) // 2] if develop else pairs[len(pairs) // 2 :]
                yield f"{name}-{path.suffix[1:]}", path.suffix[1:], pairs


def at_a_match(pattern: re.Pattern[str], change: Callable[[str, random.Random], str]) -> Fault:
    def fault(source: str, target: str, rng: random.Random) -> str | None:
        shared = [match for match in pattern.finditer(target) if match[0] in pattern.findall(source)]
        if not shared:
            return None
        match = rng.choice(shared)
        return target[: match.start()] + change(match[0], rng) + target[match.end() :]

    return fault


def change_digit(digits: str, rng: random.Random) -> str:
    place = rng.randrange(len(digits))
    return digits[:place] + rng.choice([d for d in "123456789" if d != digits[place]]) + digits[place + 1 :]


def cut(source: str, target: str, rng: random.Random) -> str | None:
    words = target.split()
    return " ".join(words[: len(words) // 4]) if len(words) >= 8 else None


FAULTS: dict[str, tuple[str, Fault]] = {
    "placeholder dropped": ("placeholder", at_a_match(FIELD, lambda text, rng: "")),
    "placeholder split": ("placeholder", at_a_match(FIELD, lambda text, rng: " ".join(text))),
    "placeholder doubled": ("placeholder", at_a_match(FIELD, lambda text, rng: f"{text} {text}")),
    "digit changed": ("number", at_a_match(DIGITS, change_digit)),
    "number dropped": ("number", at_a_match(DIGITS, lambda text, rng: "")),
    "source copied": ("copy", lambda source, target, rng: source),
    "cut to a quarter": ("length", cut),
    "written three times": ("length", lambda source, target, rng: " ".join([target] * 3)),
    "typed in Cyrillic": ("script", lambda source, target, rng: target.lower().translate(CYRILLIC)),
}


def false_alarms(pairs: list[Pair], language: str, show: bool) -> dict[str, object]:
    flagged, codes = 0, Counter[str]()
    for source, target in pairs:
        findings = check_translation(source, target, source_lang="en", target_lang=language)
        flagged += bool(findings)
        codes.update(finding.code for finding in findings)
        if show and findings:
            print(language, *(finding.message for finding in findings), source, target, sep=" | ")
    return {"pairs": len(pairs), "flagged": flagged, "percent": round(100 * flagged / len(pairs), 2), "codes": codes}


def catalog_alarms(folder: Path, split: str, show: bool) -> dict[str, int]:
    """The placeholder check on installed gettext catalogs, which have many more kinds of code than the corpora."""
    counts = Counter[str]()
    for language in CATALOG_LANGUAGES[split]:
        # The iso_* catalogs are lists of names.
        for path in sorted(path for path in (folder / language).rglob("*.mo") if not path.name.startswith("iso_")):
            for entry in filter(lambda entry: entry.msgstr, polib.mofile(str(path))):
                problem = placeholder_problem(entry.msgid, entry.msgstr)
                for group in ("all", "with markup or an address") if find_markup(entry.msgid) else ("all",):
                    counts.update({group: 1, f"{group}, flagged": int(problem is not None)})
                if show and problem:
                    print(language, problem, repr(entry.msgid), repr(entry.msgstr), sep=" | ")
    return counts


def seeded_faults(pairs: list[Pair], language: str, rng: random.Random) -> Iterator[tuple[str, bool]]:
    for name, (code, fault) in FAULTS.items():
        cases = [(source, faulty) for source, target in pairs if (faulty := fault(source, target, rng))]
        for source, faulty in rng.sample(cases, min(len(cases), MOST_CORRUPTED)):
            findings = check_translation(source, faulty, source_lang="en", target_lang=language)
            yield name, any(finding.code == code for finding in findings)


def column_faults(pairs: list[Pair], language: str, rng: random.Random) -> Iterator[tuple[str, bool]]:
    """Files of several sizes cut from the corpus, as they are and with each fault."""
    for size in (20, 100, 300):
        for start in rng.sample(range(len(pairs) - size + 1), min(5, len(pairs) - size + 1)):
            sources, targets = map(list, zip(*pairs[start : start + size], strict=True))
            files = {
                "clean (false alarms)": ("", sources, targets),
                "swapped": ("swapped", targets, sources),
                "line lost halfway": ("misaligned", sources, targets[: size // 2] + targets[size // 2 + 1 :]),
                "shifted by one": ("misaligned", sources, targets[1:]),
                "one column shuffled": ("misaligned", sources, rng.sample(targets, size)),
            }
            for name, (word, left, right) in files.items():
                warnings = column_warnings(list(zip(left, right, strict=False)), "en", language)
                yield f"{name}, {size} pairs", any(word in warning for warning in warnings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--catalogs", type=Path, help="a folder of compiled gettext catalogs, by language")
    parser.add_argument("--split", choices=("develop", "report"), default="report")
    parser.add_argument("--show", action="store_true", help="print each flagged human translation")
    parser.add_argument("--out", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    alarms, outcomes = {}, {}
    for name, language, pairs in corpora(arguments.corpora, arguments.split):
        alarms[name] = false_alarms(pairs, language, arguments.show)
        alarms[name]["column_warnings"] = len(column_warnings(pairs, "en", language))
        rng = random.Random(name)
        for fault, caught in (*seeded_faults(pairs, language, rng), *column_faults(pairs, language, rng)):
            outcomes.setdefault(fault, []).append(caught)
    faults = {
        name: {"cases": len(caught), "percent": round(100 * sum(caught) / len(caught), 1)}
        for name, caught in outcomes.items()
    }
    for name, row in (alarms | faults).items():
        print(name, json.dumps(row))
    results = json.loads(arguments.out.read_text()) if arguments.out.exists() else {}
    results[arguments.split] = {"false_alarms": alarms, "seeded_faults": faults}
    if arguments.catalogs:
        counts = catalog_alarms(arguments.catalogs, arguments.split, arguments.show)
        results[arguments.split]["catalogs"] = counts
        print("catalogs", json.dumps(counts))
    arguments.out.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
