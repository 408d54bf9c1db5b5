"""A lead with a folder of PO files, who buys translations through sheets."""

import csv

import polib
import pytest

from riffle.server.actions import documents, imports, sheets
from riffle.server.errors import Conflict

HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'


def catalogue(*entries, language="de"):
    """Each entry is a source, or (source, target), or that and then lines to put before it."""
    text = HEADER.format(language)
    for entry in entries:
        source, target, *before = (entry, "") if isinstance(entry, str) else entry
        text += "\n" + "".join(f"{line}\n" for line in before) + f'msgid "{source}"\nmsgstr "{target}"\n'
    return text


class Lead:
    def __init__(self, shop):
        self.shop, self.folder, self.out, self.sheets = shop, shop.folder / "locale", shop.folder / "out", 0

    def write(self, name, *entries, text=None, **how):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(catalogue(*entries, **how) if text is None else text, "utf-8")
        return path

    def add(self, path=None, **how):
        return imports.add(self.shop.workspace, self.shop.project, path or self.folder, **how)

    def pairs(self, role, *rows):
        with (path := self.shop.folder / f"{role}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("source", "target"), *rows])
        return self.add(path, role=role)

    def order(self):
        """The rows of the next sheet, or none if nothing is for sale."""
        self.sheets += 1
        try:
            sheets.export_batch(self.shop.loop, self.shop.project, path := self.shop.folder / f"{self.sheets}.csv")
        except Conflict:
            return []
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def answer(self, rows, translate):
        with (path := self.shop.folder / "back.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(row | {"translation": translate(row)} for row in rows)
        return sheets.import_batch(self.shop.db, self.shop.project, path, "ana")

    def buy(self, answers):
        """Answers the whole next sheet by source, and returns its sources."""
        if rows := self.order():
            self.answer(rows, lambda row: answers[row["source"]])
        return sorted(row["source"] for row in rows)

    def deliver_all(self, out=None, **how):
        return documents.deliver_all(self.shop.loop, [self.shop.project], out or self.out, **how)

    def delivered(self, name="app.po"):
        """Each entry's text, and whether it is finished."""
        self.deliver_all()
        return [(entry.msgstr, not entry.fuzzy) for entry in polib.pofile(self.out / name)]


@pytest.fixture
def lead(office):
    return Lead(office(dev_sentences=0, round_sentences=100, hold_back_junk=True, use_studio=False))
