"""Reads a model's weights with transformers, downloading them first if they are on the hub."""

import gc
import logging
import os
import time
from typing import Any

import torch
import transformers
from tqdm import tqdm

from ..progress import Progress
from .families import T5, Family
from .size import is_large
from .spec import saved_spec

_log = logging.getLogger(__name__)
_REPORT_SECONDS = 1


def read_weights(location: str, family: Family, progress: Progress) -> tuple[Any, list[str]]:
    """The model in float32, and the names of the weights that its files lack."""
    # Otherwise a model that the hub has only as a .bin file, as M2M100 is, is sent for conversion and then
    # downloaded a second time in the background (transformers#34731).
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "true")
    auto: Any = transformers.AutoModelForCausalLM if family.is_causal else transformers.AutoModelForSeq2SeqLM
    model, report = auto.from_pretrained(
        location,
        dtype=torch.float32,
        output_loading_info=True,
        trust_remote_code=False,
        weights_only=True,
        tqdm_class=_bar_that_reports_to(progress),
    )
    if is_large(model):
        gc.collect()  # The last job's model may wait in a reference cycle, and two would not fit.
    if _has_stray_output_layer(model, family) and not saved_spec(location):
        _log.warning(
            "The config of %s ties its output layer (lm_head) to its embeddings, but its files hold different values "
            "for the two. Both are used as they are. If its drafts are nonsense, it was converted wrongly: use "
            "another model.",
            location,
        )
    return model, sorted(report["missing_keys"])


def _has_stray_output_layer(model: Any, family: Family) -> bool:
    """transformers says that every T5 is tied, although those from version 1.1 on are rightly not."""
    should_be_tied = family.is_known and family != T5 and model.config.tie_word_embeddings
    return should_be_tied and model.get_output_embeddings().weight is not model.get_input_embeddings().weight


def _bar_that_reports_to(progress: Progress) -> type:
    """Its reports also tell the server's watchdog that a slow download has not hung."""
    furthest = size = 0
    reported_at = -float("inf")

    class Bar(tqdm):
        """The hub may open one for the bytes received and one for those written, so the further one counts."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._counts_bytes = options.get("unit") == "B"
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest, size, reported_at
            if not self._counts_bytes:
                return
            self.n += n or 0
            furthest, size = max(furthest, self.n), max(size, self.total or 0)
            if furthest >= size or time.monotonic() - reported_at >= _REPORT_SECONDS:
                reported_at = time.monotonic()
                progress("downloading the model, in MB", int(min(furthest, size) // 10**6), int(size // 10**6))

    return Bar
