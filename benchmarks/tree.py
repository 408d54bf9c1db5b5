"""`riffle add` as a whole process on a tree of 500 PO files and 100,000 units, of which half are translated.

    python -m benchmarks.tree --work /tmp/tree

It is added, added again unchanged, and added after 16 of its files have each gained an entry.
"""

import argparse
import shutil
from pathlib import Path

from benchmarks.importing import CREATE, measure, sentences
from benchmarks.recording import record

FILES, UNITS_EACH, CHANGED_FILES = 500, 200, 16
HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'


def entry(number: int, source: str) -> str:
    target = " ".join(word[::-1] for word in source.split()) if number % 2 else ""
    return f'\n#: main.c:{number}\nmsgid "{source}"\nmsgstr "{target}"\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True)
    work = parser.parse_args().work
    home, tree = work / "home", work / "tree"
    for folder in (home, tree):
        shutil.rmtree(folder, ignore_errors=True)
    sources, paths = sentences(FILES * UNITS_EACH + CHANGED_FILES), [tree / f"{n // 25}/{n}.po" for n in range(FILES)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(HEADER + "".join(entry(number, next(sources)) for number in range(UNITS_EACH)), "utf-8")
    measure(home, *CREATE)
    for step in ("first", "unchanged", "changed"):
        for path in paths[:CHANGED_FILES] if step == "changed" else ():
            path.write_text(path.read_text("utf-8") + entry(0, next(sources)), "utf-8")
        seconds, peak = measure(home, "add", "big", tree)
        record("tree", {"add": step, "seconds": round(seconds, 1), "peak_mb": peak})


if __name__ == "__main__":
    main()
