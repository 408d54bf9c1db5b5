"""Where the benchmarks' corpora are published, and how to read the pairs there."""

import subprocess
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from babel.messages.pofile import read_po

Pair = tuple[str, str]

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


@dataclass(frozen=True)
class Source:
    address: str
    commit: str
    patterns: tuple[str, ...]
    """The files that are needed, as both git and `Path.glob` read them."""
    read: Callable[[list[Path]], Iterator[Pair]]

    def pairs(self, clones: Path) -> list[Pair]:
        """With spaces folded. It clones the repository into `clones`, and fetches only the files that it needs."""
        clone = clones / self.address.rsplit("/", 1)[1]
        if not clone.exists():
            subprocess.run(["git", "clone", "--filter=blob:none", "--no-checkout", self.address, clone], check=True)
        wanted = [f"/{pattern}" for pattern in self.patterns]
        subprocess.run(["git", "-C", clone, "sparse-checkout", "set", "--no-cone", *wanted], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "--quiet", self.commit], check=True)
        files = [path for pattern in self.patterns for path in sorted(clone.glob(pattern))]
        if not files:
            raise SystemExit(f"{self.address} has no {' or '.join(self.patterns)} at {self.commit}.")
        return [(" ".join(source.split()), " ".join(target.split())) for source, target in self.read(files)]


def _catalogues(files: list[Path]) -> Iterator[Pair]:
    for path in files:
        with path.open("rb") as file:
            for message in read_po(file):
                sides = ([side] if isinstance(side, str) else side or [] for side in (message.id, message.string))
                yield from zip(*sides, strict=False)


def _zipped_tmx(files: list[Path]) -> Iterator[Pair]:
    for path in files:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".tmx") and not name.startswith("__MACOSX"):
                    for unit in ElementTree.fromstring(archive.read(name)).iter("tu"):
                        texts = {each.get(_LANGUAGE, "")[:2]: each.findtext("seg", "") for each in unit.iter("tuv")}
                        yield texts.get("en", ""), texts.get("fr", "")


def _aligned(files: list[Path]) -> Iterator[Pair]:
    yield from zip(*(path.read_text(encoding="utf-8-sig").rstrip("\n").split("\n") for path in files), strict=True)


def _tatoeba(language: str) -> Source:
    files = (f"testsets/eng-{language}/tatoeba-test-v2021-08-07.{side}" for side in ("eng", language))
    return Source("https://github.com/Helsinki-NLP/OPUS-MT-testsets", "ac0f19c0be", tuple(files), _aligned)


TRACKS = {
    "ui-de": Source("https://github.com/godotengine/godot-editor-l10n", "da7b2eb4c0", ("*/de.po",), _catalogues),
    "medical-fr": Source(
        "https://github.com/tico-19/tico-19.github.io", "d97615f9cf", ("data/TM/all.en-fr.tmx.zip",), _zipped_tmx
    ),
    "everyday-af": _tatoeba("afr"),
}

WHOLE = {
    "tatoeba": _tatoeba("deu"),
    "ntrex": Source(
        "https://github.com/MicrosoftTranslator/NTREX",
        "8561f6a622",
        ("NTREX-128/newstest2019-src.eng.txt", "NTREX-128/newstest2019-ref.deu.txt"),
        _aligned,
    ),
}
"""English and German corpora that are used as they are published."""
