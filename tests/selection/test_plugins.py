import re
import sys
import tomllib
from pathlib import Path

import pytest
from pydantic import ValidationError

from riffle.selection import SelectionError, SelectionSettings, registry, strategy_names
from tests.selection.made_up import MadeUpModel, indices, run

MANUAL = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a package out as pip would."""
    modules = []

    def install(points, code):
        modules.append(next(iter(points.values())).partition(":")[0])
        (tmp_path / f"{modules[-1]}.py").write_text(code, encoding="utf-8")
        (info := tmp_path / "plugin-1.0.dist-info").mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1.0\n")
        lines = [f"{name} = {target}" for name, target in points.items()]
        (info / "entry_points.txt").write_text("\n".join(["[riffle.strategies]", *lines]))
        monkeypatch.syspath_prepend(tmp_path)
        registry._plugins.cache_clear()

    yield install
    registry._plugins.cache_clear()
    for module in modules:
        sys.modules.pop(module, None)


def test_the_manuals_example_runs(install):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", MANUAL.partition("## Add a strategy")[2], re.DOTALL))
    install(tomllib.loads(blocks["toml"])["project"]["entry-points"]["riffle.strategies"], blocks["python"])

    class Copying(MadeUpModel):
        def drafts(self, texts):
            return ["Datei öffnen", "Bake die Lightmap", "Mesh backen"]

    pool = ["Open file", "Bake the lightmap", "Bake mesh"]
    assert "left-untranslated" in strategy_names()
    assert indices(run("left-untranslated", pool, count=2, model=Copying())) == [1, 2]
    assert indices(run("left-untranslated", pool, count=1, model=Copying(), labeled=["Lightmap size"])) == [2]


def test_a_plugin_cannot_replace_a_built_in_strategy(install):
    install({"longest": "impostor:rank"}, "def rank(pool): raise AssertionError")
    assert indices(run("longest", ["a", "a b"])) == [1, 0]
    assert strategy_names().count("longest") == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import a_package_that_is_missing", "cannot be loaded: No module named"),
        ("", "cannot be loaded"),
        ("def rank(pool): return [1, 2]", "must return a Ranking"),
        ("from riffle.selection import Ranking\ndef rank(pool): return Ranking([1])", "one score for each"),
    ],
)
def test_a_faulty_plugin_is_named_and_breaks_no_other_strategy(install, code, message):
    install({"faulty": "faulty:rank"}, code)
    with pytest.raises(SelectionError, match=f"faulty.*{message}"):
        run("faulty", ["a", "b"])
    assert len(run("random", ["a", "b"]).picks) == 2


def test_an_unknown_strategy_gets_a_suggestion():
    with pytest.raises(ValidationError, match=r"Did you mean core-set\? Choose from: random"):
        SelectionSettings(strategy="coreset")


def test_the_manual_names_every_strategy():
    assert [name for name in registry.BUILT_IN if f"`{name}`" not in MANUAL] == []
