"""Read a glossary in any format."""

from collections.abc import Iterator
from pathlib import Path

from .. import limits
from ..errors import FormatError, naming
from ..options import ReadOptions
from ..records import GlossaryEntry, LeftOut, ignore
from ..registry import SAVE_AS, WRITABLE, load, readable

GLOSSARIES = (*WRITABLE, ".tbx")


def read_glossary(path: Path, options: ReadOptions, left_out: LeftOut = ignore) -> list[GlossaryEntry]:
    """The terms that have a translation or need none. A .txt file is tab-separated, as OmegaT keeps its glossaries."""
    terms = []
    with naming(path):
        for entry in _entries(path, options, left_out):
            if max(len(entry.source), len(entry.target)) > limits.MAX_SEGMENT_CHARACTERS:
                cause = (
                    f"a term is over {limits.MAX_SEGMENT_CHARACTERS:,} characters long. Check that it is a glossary."
                )
                raise FormatError(cause, entry.row, "row")
            if entry.rule == "keep":
                terms.append(entry._replace(target=entry.source))
            elif entry.target:
                terms.append(entry)
            else:
                left_out(entry.row, "left out, with no finished translation")
            if len(terms) > limits.MAX_GLOSSARY_TERMS:
                cause = f"there are over {limits.MAX_GLOSSARY_TERMS:,} terms. Keep those that the project uses."
                raise FormatError(cause)
        if not terms:
            raise FormatError("no term has a translation. Give the glossary the columns source and target.")
    return terms


def _entries(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[GlossaryEntry]:
    suffix = path.suffix.lower()
    if suffix == ".tbx":
        return load("glossaries.tbx").read(path, options, left_out)
    separator = options.separator or ("tab" if suffix == ".txt" else None)
    if not separator and suffix not in readable() and suffix not in SAVE_AS:
        raise FormatError(f"the extension must be one of {', '.join(GLOSSARIES)}.")
    as_pairs = options.model_copy(update={"need_targets": True, "split_sentences": False, "separator": separator})
    return load("glossaries.pairs").read(path, as_pairs, left_out)
