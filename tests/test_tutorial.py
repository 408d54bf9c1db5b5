"""The tutorial's commands work in their order, and print what the page shows. A tiny model stands in for t5-small."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import polib

DOCS = Path(__file__).parents[1] / "docs"
MODEL = "google-t5/t5-small"
DEPENDS_ON_THE_MODEL = re.compile(r"chrF|your budget|\.\.\.")


def steps():
    """Each command, and the lines that are shown after it."""
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8").replace("\\\n", "")
    for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL):
        for step in block.split("$ riffle ")[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def translate_the_sheet():
    with Path("answers.csv").open(encoding="utf-8") as answers, Path("batch.csv").open(encoding="utf-8-sig") as sheet:
        german, rows = dict(csv.reader(answers)), list(csv.DictReader(sheet))
    with Path("batch.csv").open("w", encoding="utf-8", newline="") as sheet:
        writer = csv.DictWriter(sheet, rows[0])
        writer.writeheader()
        writer.writerows(row | {"translation": german[row["source"]]} for row in rows)
    return len(rows)


def without_figures(text):
    """The picks, and so the counts, depend on the model."""
    return re.sub(r"\d+", "0", " ".join(text.split())).removesuffix(".")


def test_the_tutorial_runs(riffle, tiny_t5, tmp_path):
    shutil.copytree(DOCS / "samples", tmp_path, dirs_exist_ok=True)
    for command, shown in steps():
        if command.startswith("batch import"):
            bought = translate_the_sheet()
        printed = riffle(*shlex.split(command.replace(MODEL, str(tiny_t5)))).out.replace(str(tiny_t5), MODEL)
        for line in shown:
            assert DEPENDS_ON_THE_MODEL.search(line) or without_figures(line) in without_figures(printed), command
    delivered = polib.pofile(tmp_path / "german" / "garden.po")
    assert len(delivered) == 40
    assert len(delivered.translated_entries()) == 12 + bought > 12
