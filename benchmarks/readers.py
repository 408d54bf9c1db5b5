"""Time and peak memory of each file reader, at a full size and at a tenth of it.

python -m benchmarks.readers [--units 1000000] [--formats txt xlsx ...] [--out FILE]
"""

import argparse
import json
import platform
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from riffle.integration.formats import ReadOptions, Unit, read_units, write_table, write_units

RESULTS = Path(__file__).parent / "results" / "readers.jsonl"
FORMATS = ["txt", "csv", "tsv", "jsonl", "xlsx", "tmx", "xlf", "xlf2", "po"]
SHEET_NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def made_up_units(count: int, with_targets: bool) -> Iterator[Unit]:
    """Distinct sentences of 13 words, about 90 characters."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghilmnoprstu", k=rng.randint(2, 9))) for _ in range(5000)]
    sentences = [" ".join(rng.choices(words, k=12)) for _ in range(5000)]
    for number in range(count):
        text = sentences[number % len(sentences)]
        yield Unit(f"{text}, {number}.", f"Ü{text}, {number}." if with_targets else None)


def write_as_excel_does(path: Path, count: int) -> None:
    """A workbook whose text is all in a table of shared strings, the harder case for memory."""
    write_table(empty := path.with_name("empty.xlsx"), [], [])
    relation = b'<Relationship Id="s" Type="http://x/sharedStrings" Target="strings.xml"/></Relationships>'
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in set(old.namelist()) - {"xl/worksheets/sheet1.xml"}:
            content = old.read(name)
            new.writestr(name, content.replace(b"</Relationships>", relation) if "workbook" in name else content)
        with new.open("xl/strings.xml", "w") as file:
            file.write(f"<sst {SHEET_NAMESPACE}>".encode())
            for unit in made_up_units(count, True):
                file.write(f"<si><t>{unit.source}</t></si><si><t>{unit.target}</t></si>".encode())
            file.write(b"</sst>")
        with new.open("xl/worksheets/sheet1.xml", "w") as file:
            file.write(f"<worksheet {SHEET_NAMESPACE}><sheetData>".encode())
            for row in range(1, count + 1):
                cells = f'<c r="A{row}" t="s"><v>{2 * row - 2}</v></c><c r="B{row}" t="s"><v>{2 * row - 1}</v></c>'
                file.write(f'<row r="{row}">{cells}</row>'.encode())
            file.write(b"</sheetData></worksheet>")


def measure(path: Path) -> dict[str, float]:
    options = ReadOptions(source_lang="en", target_lang="de")
    started = time.process_time()
    units = sum(1 for _ in read_units(path, options))
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"units": units, "cpu_seconds": round(seconds, 2), "peak_mb": round(peak)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    parser.add_argument("--out", type=Path, default=RESULTS)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure(arguments.measure)))
    elif arguments.write and arguments.write.suffix == ".xlsx":
        write_as_excel_does(arguments.write, arguments.units)
    elif arguments.write:
        write_units(arguments.write, made_up_units(arguments.units, arguments.write.suffix != ".txt"), "en", "de")
    else:
        compare(arguments.formats, arguments.units, arguments.out)


def compare(formats: list[str], units: int, out: Path) -> None:
    """Each file is written and read in processes of its own, so that the peak is the reader's alone."""
    this = [sys.executable, "-m", "benchmarks.readers"]
    out.parent.mkdir(exist_ok=True)
    for name in formats:
        rows = []
        for count in (units // 10, units):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"corpus.{name}"
                subprocess.run([*this, "--write", path, "--units", str(count)], check=True)
                result = json.loads(subprocess.check_output([*this, "--measure", path]))
                rows.append({"format": name, "file_mb": round(path.stat().st_size / 2**20)} | result | hardware())
            print(json.dumps(rows[-1]), flush=True)
        earlier = map(json.loads, out.read_text().splitlines()) if out.exists() else ()
        kept = [row for row in earlier if row["format"] != name]
        out.write_text("".join(json.dumps(row) + "\n" for row in kept + rows))


def hardware() -> dict[str, str]:
    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    return {"hardware": named[1] if named else platform.processor()}


if __name__ == "__main__":
    main()
