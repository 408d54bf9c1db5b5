"""COMET as a metric: riffle simulate corpus.jsonl --metric comet_metric:comet ...

COMET needs older libraries than Riffle, so this calls its command, which can be installed in another environment.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

COMMAND = ["comet-score", "--model", "Unbabel/wmt22-comet-da", "--gpus", "0", "--quiet", "--only_system"]


def comet(sources: list[str], translations: list[str], references: list[str]) -> list[float]:
    with TemporaryDirectory() as folder:
        for name, texts in (("src", sources), ("mt", translations), ("ref", references)):
            Path(folder, name).write_text("".join(" ".join(text.split()) + "\n" for text in texts), encoding="utf-8")
        files = ["-s", "src", "-t", "mt", "-r", "ref", "--to_json", "scores.json"]
        subprocess.run([*COMMAND, *files], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return [100 * row["COMET"] for row in json.loads(Path(folder, "scores.json").read_text(encoding="utf-8"))["mt"]]
