"""Seeded random files: a delivery leaves alone whatever it was told to keep, and can be repeated."""

import csv
import io
import random
import re
import shutil
import subprocess
import zipfile
from xml.etree.ElementTree import canonicalize

import pytest

from riffle.integration.formats import ReadOptions, Rendering, deliver, read_units

OPTIONS = ReadOptions(source_lang="en", target_lang="ru")
RULE = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
WORDS = ["tea", "чай", "a, b", "c; d", 'say "so"', "x\\y", "two\n  lines", "字", "long " * 20 + "end"]
SEEDS = range(12)


def text(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))


def po_file(rng, save):
    def statement(keyword, value):
        cut = rng.randint(0, len(value))
        parts = rng.choice([[value], ["", value], [value[:cut], value[cut:]]])
        escaped = [re.sub(r'["\\]', r"\\\g<0>", part).replace("\n", "\\n") for part in parts]
        return f"{keyword} " + "\n".join(f'"{part}"' for part in escaped) + "\n"

    header = f'msgid ""\nmsgstr "Language: ru\\nContent-Type: text/plain; charset=UTF-8\\nPlural-Forms: {RULE}\\n"\n'
    entries = []
    for number in range(12):
        comments = [
            "# Ask Ann\n",
            "# Machine translation\n",
            "#. A hint\n",
            "#: a.c:1\n",
            "#, fuzzy\n",
            '#| msgid "a"\n',
        ]
        entry = "".join(comment for comment in comments if rng.random() < 0.3)
        entry += statement("msgid", f"Unit {number} {text(rng)}")
        keywords = ["msgstr"]
        if rng.random() < 0.4:
            entry += statement("msgid_plural", f"Units {text(rng)}")
            keywords = [f"msgstr[{form}]" for form in range(3)]
        entries.append(entry + "".join(statement(each, rng.choice(["", text(rng), text(rng)])) for each in keywords))
    end = rng.choice(["\n", "\r\n"])
    content = rng.choice(["\n", "\n\n", ""]).join([header, *entries, '#~ msgid "Gone"\n#~ msgstr "Нет"'])
    path = save("a.po", content.replace("\n", end))
    return path, lambda unit: entries[int(re.findall(r"Unit (\d+)", unit.source)[0])].replace("\n", end)


def rows(rng):
    targets = [rng.choice(["", text(rng), text(rng)]) for _ in range(12)]
    statuses = [rng.choice(["", "", "final", "fuzzy", "machine"]) for _ in targets]
    table = [["source", "target", "status"]]
    table += [
        [f"Unit {number} {text(rng)}", *cells] for number, cells in enumerate(zip(targets, statuses, strict=True))
    ]
    return rng.choice([table, [row[:2] for row in table], [row[:2] for row in table[1:]]])


def delimited_file(name, separators):
    def make(rng, save):
        style = {"delimiter": rng.choice(separators), "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
        lines = []
        for row in rows(rng):
            csv.writer(line := io.StringIO(), **style).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n") + rng.choice(["\n", "\r\n"]))
        return save(name, rng.choice(["", "\ufeff"]) + "".join(lines)), lambda unit: lines[unit.row - 1]

    return make


def xlsx_file(rng, save):
    path = save("a.xlsx", {"A": rows(rng)})
    saved = re.findall("<row .*?</row>", content_of(path), re.DOTALL)
    return path, lambda unit: saved[unit.row - 1]


def text_file(rng, save):
    lines = [f" Unit {number} {text(rng)}".replace("\n", "") + rng.choice(["\n", " \r\n", "\r"]) for number in range(9)]
    return save("a.txt", rng.choice(["", "\ufeff"]) + "".join(lines)), lambda unit: lines[unit.row - 1]


def content_of(path):
    if path.suffix != ".xlsx":
        return path.read_bytes().decode()
    with zipfile.ZipFile(path) as archive:
        return canonicalize(archive.read("xl/worksheets/sheet1.xml").decode())


def kept(unit):
    return Rendering(unit.target or unit.unfinished or unit.source, not unit.machine, kept=True)


def state(unit):
    return unit.target, unit.unfinished, unit.machine


def run(path, texts):
    deliver(path, OPTIONS, out := path.with_stem(f"{path.stem}-new"), texts)
    return out


MAKERS = {
    "po": po_file,
    "csv": delimited_file("a.csv", ",;|"),
    "tsv": delimited_file("a.tsv", "\t"),
    "xlsx": xlsx_file,
    "txt": text_file,
}


@pytest.mark.parametrize("kind", MAKERS)
def test_keeping_every_unit_changes_no_byte(save, kind):
    for seed in SEEDS:
        path, _ = MAKERS[kind](random.Random(seed), save)
        assert run(path, map(kept, read_units(path, OPTIONS))).read_bytes() == path.read_bytes(), seed


@pytest.mark.parametrize("kind", MAKERS)
def test_new_texts_change_no_kept_unit_and_a_second_delivery_changes_nothing(save, kind):
    for seed in SEEDS:
        rng = random.Random(seed)
        path, saved = MAKERS[kind](rng, save)
        units = list(read_units(path, OPTIONS))
        texts = [
            kept(unit)
            if unit.target or ((unit.unfinished or kind == "txt") and rng.random() < 0.5)
            else Rendering(text(rng), rng.random() < 0.6, rng.choice([None, None, "too long, or so"]))
            for unit in units
        ]
        out = run(path, texts)
        changed_rows = {unit.row for unit, each in zip(units, texts, strict=True) if not each.kept}
        for unit in units:
            if unit.row not in changed_rows and not unit.plural:
                assert saved(unit) in content_of(out), seed
        if kind == "txt":
            continue
        for old, each, new in zip(units, texts, read_units(out, OPTIONS), strict=True):
            finished = each.human and not each.problem
            given = (each.text, None, False) if finished else (None, each.text, not each.human)
            assert (new.source, new.note, state(new)) == (old.source, old.note, state(old) if each.kept else given), (
                seed
            )
        assert run(out, texts).read_bytes() == out.read_bytes(), seed
        if kind == "po" and shutil.which("msgfmt"):
            subprocess.run(["msgfmt", "-c", "-o", out.with_suffix(".mo"), out], check=True, capture_output=True)
