"""Rebuild an imported file in the target language."""

from collections.abc import Iterable
from pathlib import Path

from .errors import FormatError, naming
from .files import replacing
from .options import ReadOptions
from .records import DeliveryReport, Rendering
from .registry import DELIVERABLE, FORMATS, TEXT, input_format, load
from .rendering import Renderer


def deliver(original: Path, options: ReadOptions, out: Path, texts: Iterable[Rendering]) -> DeliveryReport:
    """Write `original` to `out` with its structure kept. `texts` has one for each unit that `read_units` gives."""
    with naming(original):
        kind = input_format(original, options)
        if not kind.deliverer:
            raise FormatError(f"only {', '.join(DELIVERABLE)} files can be delivered. Export the translations instead.")
        original.open("rb").close()
    with naming(out):
        if FORMATS.get(out.suffix.lower(), TEXT) is not FORMATS.get(original.suffix.lower(), TEXT):
            raise FormatError(f"a delivery keeps its format. End the name in {original.suffix or '.txt'}.")
    renderer = Renderer(texts, options.model_copy(update={"need_targets": False}))
    with replacing(out) as temporary:
        try:
            load(kind.deliverer).deliver(original, temporary, renderer)
        except FormatError as error:
            error.file = original.name
            raise
    return renderer.report
