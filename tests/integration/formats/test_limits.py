"""Files past the limits are refused by a process whose memory and processor time are capped."""

import io
import json
import subprocess
import sys
import zipfile

import docx
import pytest

from riffle.integration.formats import FormatError, Unit, limits, write_units

CAPPED_READER = """
import json, resource, sys
from pathlib import Path
from riffle.integration.formats import FormatError, ReadOptions, read_units

resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for name in sys.argv[1:]:
    try:
        units = read_units(Path(name), ReadOptions(source_lang="en", target_lang="de"))
        print(json.dumps(f"read {sum(1 for _ in units)}"))
    except FormatError as error:
        print(json.dumps(str(error)))
"""
TMX = '{}<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>{}</seg></tuv></tu></body></tmx>'
XLIFF = (
    '{}<xliff version="1.2"><file source-language="en"><body>'
    '<trans-unit id="1"><source>{}</source></trans-unit></body></file></xliff>'
)
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 10))


def repacked(path, change):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return path


def office_files(folder):
    folder.mkdir()
    write_units(folder / "a.xlsx", [Unit("Marker")], "en", "de")
    document = docx.Document()
    document.add_paragraph("Marker")
    document.save(folder / "a.docx")
    return [folder / "a.xlsx", folder / "a.docx"]


def with_entity(declaration):
    def change(part):
        body = part.partition(b"?>")[2] if part.startswith(b"<?xml") else part
        return (
            f"<!DOCTYPE a [{declaration}]>".encode() + body.replace(b"Marker", b"&e9;") if b"Marker" in part else part
        )

    return change


def test_each_limit_is_named_within_the_caps(save, tmp_path):
    long, deep = "word " * 30_000, "<hi>" * 100_000 + "x" + "</hi>" * 100_000
    expected = {
        save("line.txt", "a" * 50_000_000): "characters long",
        save("cell.csv", 'source\n"' + "open quote\n" * 3_000_000): "",
        save("wide.csv", "a," * 200_000 + "\n" + "b," * 200_000): "columns",
        save("long.jsonl", json.dumps({"source": long})): "characters long",
        save("long.po", f'msgid "{long}"\nmsgstr ""\n'): "characters long",
        save("long.tmx", TMX.format("", long)): "characters long",
        save("deep.jsonl", '{"source": ' + "[" * 500_000): "",
        save("deep.tmx", TMX.format("", deep)): "nested",
        save("deep.xlf", XLIFF.format("", deep)): "nested",
        save("laughs.tmx", TMX.format(f"<!DOCTYPE tmx [{LAUGHS}]>", "&e9;")): "entit",
        save("laughs.xlf", XLIFF.format(f"<!DOCTYPE xliff [{LAUGHS}]>", "&e9;")): "entit",
    }
    for path in office_files(tmp_path / "bombs"):
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("big.bin", b"")
            archive.getinfo("big.bin").file_size = limits.MAX_UNPACKED_BYTES + 1
        expected[path] = "unpacks to"
    done = subprocess.run([sys.executable, "-c", CAPPED_READER, *expected], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for (path, cause), message in zip(expected.items(), map(json.loads, done.stdout.splitlines()), strict=True):
        assert message.startswith(path.name) and cause in message, message


@pytest.mark.parametrize("kind", ["inside", "outside"])
def test_no_entity_is_expanded_or_fetched(save, read, serve, tmp_path, kind):
    asked = []
    url = serve(lambda request: asked.append(request.path) or (200, {}, b"fetched"))
    declaration = '<!ENTITY e9 "expanded">' if kind == "inside" else f'<!ENTITY e9 SYSTEM "{url}/entity">'
    files = [
        save(name, form.format(f"<!DOCTYPE a [{declaration}]>", "&e9;"))
        for name, form in (("a.tmx", TMX), ("a.xlf", XLIFF))
    ]
    for path in (*files, *(repacked(path, with_entity(declaration)) for path in office_files(tmp_path / "office"))):
        with pytest.raises(FormatError, match="entities"):
            read(path)
    [unit] = read(save("b.tmx", TMX.format(f'<!DOCTYPE tmx SYSTEM "{url}/tmx14.dtd">', "a &amp; b")))
    assert (unit.source, asked) == ("a & b", [])


@pytest.mark.parametrize("form", ["{}", "{}\n", "\ufeff{}\r\n"])
def test_a_line_at_the_limit_is_read_whatever_ends_it(save, read, monkeypatch, form):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 20)
    assert [unit.source for unit in read(save("a.txt", form.format("a" * 20)))] == ["a" * 20]
    with pytest.raises(FormatError, match="over 20"):
        read(save("b.txt", form.format("a" * 21)))
