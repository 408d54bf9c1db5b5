"""Rebuild an imported file in the target language."""

from collections.abc import Iterable
from pathlib import Path

from .document import Document
from .errors import FormatError, naming
from .files import replacing
from .options import ReadOptions
from .records import DeliveryReport, Rendering
from .registry import deliverable, input_format, named_format
from .rendering import Renderer
from .units import open_document


def is_deliverable(original: Path, options: ReadOptions) -> bool:
    return input_format(original, options).delivers


def check_delivery(original: Path, options: ReadOptions, out: Path) -> None:
    """From the two names alone, so that a mistake shows before any slow work."""
    with naming(original):
        if not is_deliverable(original, options):
            raise FormatError(
                f"only {', '.join(deliverable())} files can be delivered. Export the translations instead."
            )
    with naming(out):
        if named_format(out) is not named_format(original):
            raise FormatError(f"a delivery keeps its format. End the name in {original.suffix or '.txt'}.")


def deliver(original: Path, options: ReadOptions, out: Path, texts: Iterable[Rendering]) -> DeliveryReport:
    """Write `original` to `out` with its structure kept. `texts` has one for each unit that `read_units` gives."""
    return write_document(open_document(original, options.model_copy(update={"need_targets": False})), out, texts)


def write_document(document: Document, out: Path, texts: Iterable[Rendering]) -> DeliveryReport:
    """`texts` has one for each unit that `units_of` gives."""
    check_delivery(document.path, document.options, out)
    with naming(document.path):
        document.path.open("rb").close()
    renderer = Renderer(texts, document.options)
    with replacing(out) as temporary:
        try:
            document.write(temporary, renderer)
            renderer.finish()
        except FormatError as error:
            error.file = document.path.name
            raise
    return renderer.report
