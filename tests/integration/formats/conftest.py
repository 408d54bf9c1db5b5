import openpyxl
import pytest

from riffle.integration.formats import ReadOptions, Rendering, deliver, read_units

LANGUAGES = {"source_lang": "en", "target_lang": "de"}


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes, or a dict of worksheets to a file."""

    def write(name, content):
        path = tmp_path / name
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read():
    def units(path, left_out=None, **options):
        return list(read_units(path, ReadOptions(**LANGUAGES | options), left_out=left_out))

    return units


@pytest.fixture
def pairs(read):
    return lambda path, **options: [(unit.source, unit.target) for unit in read(path, **options)]


@pytest.fixture
def delivered(tmp_path):
    """Delivers with the given translations as people's work, and capitals as the model's."""

    def run(path, translations, problems=(), **options):
        def render(unit):
            if unit.source not in translations and (own := unit.target or (not unit.machine and unit.unfinished)):
                return Rendering(own, True, None if unit.target else "the file marks it as unfinished", kept=True)
            human = translations.get(unit.source)
            problem = "a number changed" if unit.source in problems else None
            return Rendering(unit.source.upper() if human is None else human, human is not None, problem)

        out = tmp_path / f"delivered{path.suffix}"
        reading = ReadOptions(**LANGUAGES | options)
        return out, deliver(path, reading, out, [render(unit) for unit in read_units(path, reading)])

    return run
