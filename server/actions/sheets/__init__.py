"""Batches for translators who work offline."""

from .returning import ReturnedBatch, import_batch
from .sending import SentBatch, export_batch, write_again

__all__ = ["ReturnedBatch", "SentBatch", "export_batch", "import_batch", "write_again"]
