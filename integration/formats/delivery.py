"""Rebuild an imported file in the target language."""

from collections.abc import Iterable
from pathlib import Path

from .errors import FormatError, naming
from .files import replacing
from .options import ReadOptions
from .records import DeliveryReport, Rendering
from .registry import DELIVERABLE, FORMATS, TEXT, input_format, load
from .rendering import Renderer


def is_deliverable(original: Path, options: ReadOptions) -> bool:
    return bool(input_format(original, options).deliverer)


def check_delivery(original: Path, options: ReadOptions, out: Path) -> None:
    """From the two names alone, so that a mistake shows before any slow work."""
    with naming(original):
        if not is_deliverable(original, options):
            raise FormatError(f"only {', '.join(DELIVERABLE)} files can be delivered. Export the translations instead.")
    with naming(out):
        if FORMATS.get(out.suffix.lower(), TEXT) is not FORMATS.get(original.suffix.lower(), TEXT):
            raise FormatError(f"a delivery keeps its format. End the name in {original.suffix or '.txt'}.")


def deliver(original: Path, options: ReadOptions, out: Path, texts: Iterable[Rendering]) -> DeliveryReport:
    """Write `original` to `out` with its structure kept. `texts` has one for each unit that `read_units` gives."""
    check_delivery(original, options, out)
    with naming(original):
        kind = input_format(original, options)
        original.open("rb").close()
    renderer = Renderer(texts, options.model_copy(update={"need_targets": False}))
    with replacing(out) as temporary:
        try:
            load(kind.deliverer).deliver(original, temporary, renderer)
            renderer.finish()
        except FormatError as error:
            error.file = original.name
            raise
    return renderer.report
