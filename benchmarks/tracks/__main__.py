"""Rebuild the benchmarks' corpora from their public sources, and check each pair against its manifest.

    python -m benchmarks.tracks CORPORA [NAME]...

It needs git, and keeps its clones in CORPORA/sources.
"""

import argparse
from pathlib import Path

from benchmarks.tracks.manifests import write_track, write_whole
from benchmarks.tracks.sources import TRACKS, WHOLE


def main() -> None:
    sources = TRACKS | WHOLE
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder to write")
    parser.add_argument("names", nargs="*", default=list(sources), help=f"some of {', '.join(sources)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - sources.keys():
        parser.error(f"there is no corpus called {unknown.pop()}")
    for name in arguments.names:
        write = write_track if name in TRACKS else write_whole
        write(name, sources[name].pairs(arguments.corpora / "sources"), arguments.corpora)
        print(f"{name} matches its manifest.")


if __name__ == "__main__":
    main()
