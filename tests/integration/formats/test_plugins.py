import re
import sys
import tomllib
from pathlib import Path

import pytest

from riffle.integration.formats import FormatError, registry

MANUAL = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """The manual's example, laid out as pip would, with a broken format and one that claims a built-in extension."""
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL.partition("## Add a format")[2], re.DOTALL))
    points = tomllib.loads(blocks["toml"])["project"]["entry-points"]["riffle.formats"]
    points |= {"txt": points["quoted"], "lost": "no_such_module:Lost"}
    (tmp_path / "quoted_format.py").write_text(blocks["python"], encoding="utf-8")
    (info := tmp_path / "plugin-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("\n".join(["[riffle.formats]", *map(" = ".join, points.items())]))
    monkeypatch.syspath_prepend(tmp_path)
    registry.known_formats.cache_clear()
    yield
    registry.known_formats.cache_clear()
    sys.modules.pop("quoted_format", None)


def test_the_manuals_example_is_read_and_delivered(save, read, delivered):
    path = save("a.QUOTED", '\ufeff# Menu\r\nopen = "Open"\nclose = "Close"\r\n')
    assert [(unit.unit_id, unit.source, unit.row) for unit in read(path)] == [
        ("open", "Open", 2),
        ("close", "Close", 3),
    ]
    out, report = delivered(path, {"Open": 'Sag "auf"'})
    assert out.read_bytes().decode() == '\ufeff# Menu\r\nopen = "Sag \\"auf\\""\nclose = "CLOSE"\r\n'
    assert (report.human, report.machine_rows) == (1, [3])
    with pytest.raises(FormatError, match=r"b\.quoted, line 2: the quotes are broken"):
        read(save("b.quoted", '\na = "b"c"'))


def test_a_plugin_cannot_replace_a_built_in_format(save, pairs):
    assert pairs(save("a.txt", "Hello")) == [("Hello", None)]


def test_a_plugin_that_does_not_load_is_named(save, read):
    with pytest.raises(FormatError, match=r"a\.lost: its format at no_such_module:Lost cannot be loaded"):
        read(save("a.lost", "Hello"))
