import json
import subprocess
from dataclasses import replace

import pytest

from benchmarks.tracks import manifests
from benchmarks.tracks.sources import TRACKS

CATALOGUE = 'msgid "Open\\n"\n"a  file"\nmsgstr "Datei öffnen"\n\nmsgid "Save"\nmsgstr "Sichern"\n'


def test_a_track_is_rebuilt_in_its_order_from_the_commit_that_is_named(tmp_path, monkeypatch):
    def commit(text):
        (origin / "editor/de.po").write_text(text, encoding="utf-8")
        git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init"], ["add", "."], ["commit", "-m", "texts"]):
            subprocess.run([*git, *command], check=True, capture_output=True)
        return subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()

    ((origin := tmp_path / "origin") / "editor").mkdir(parents=True)
    first, second = commit(CATALOGUE), commit(CATALOGUE.replace("Sichern", "Speichern"))
    pairs = [("Save", "Sichern"), ("Open a file", "Datei öffnen")]
    monkeypatch.setattr(manifests, "FOLDER", tmp_path)
    for split in manifests.SPLITS:
        (tmp_path / f"ui-de.{split}.txt").write_text("\n".join(map(manifests.hash_of, pairs)))

    def rebuild(at):
        source = replace(TRACKS["ui-de"], address=origin.as_uri(), commit=at)
        manifests.write_track("ui-de", source.pairs(tmp_path / "sources"), tmp_path)

    with pytest.raises(SystemExit, match="lacks 3 of its pairs"):
        rebuild(second)
    assert not (tmp_path / "tracks").exists()
    rebuild(first)
    rows = map(json.loads, (tmp_path / "tracks/ui-de/dev.jsonl").read_text(encoding="utf-8").splitlines())
    assert [(row["source"], row["target"]) for row in rows] == pairs


@pytest.mark.parametrize(
    ("track", "sizes"),
    [("ui-de", [4105, 200, 600]), ("medical-fr", [1215, 150, 400]), ("everyday-af", [867, 120, 300])],
)
def test_no_pair_is_in_two_splits(track, sizes):
    splits = [manifests.listed(f"{track}.{split}") for split in manifests.SPLITS]
    assert (list(map(len, splits)), len(set().union(*splits))) == (sizes, sum(sizes))
