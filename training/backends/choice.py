"""Picks the back end for a model, by the setting `backend`."""

import logging
import threading
from pathlib import Path

import torch

from ..decoding.settings import DecodeSettings
from ..errors import ModelError
from ..models.translator import Translator
from .batching import decoding_dtype
from .causal.backend import CausalBackend
from .fast.backend import FastBackend
from .fast.check import difference_from_transformers, why_unsupported
from .generic.backend import GenericBackend
from .protocol import Backend

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_chosen: dict[tuple[str, ...], bool] = {}
"""Whether to use the fast back end, for each model, device and setting that this process has met."""


def open_backend(translator: Translator, settings: DecodeSettings, keys: Path | None = None) -> Backend:
    """With `auto`, the first call for a model on a device checks the fast back end against transformers.

    `keys` is a folder of this checkpoint's own, to keep the keys of the memory's translations in.
    """
    if translator.family.is_causal:
        if settings.backend == "fast" or settings.decode_precision == "int8":
            raise ModelError(
                f"{translator.spec.location} is a decoder-only model, which has neither backend=fast nor "
                "decode_precision=int8. Set both to auto."
            )
        return CausalBackend(translator, settings, keys)
    fast, model = FastBackend(translator, settings, keys), translator.model
    key = translator.spec.location, type(model).__name__, str(model.device), settings.backend, settings.decode_precision
    with _lock:
        if key not in _chosen:
            _chosen[key] = settings.backend != "generic" and _can_use(fast, translator, settings)
            if not _chosen[key] and settings.decode_precision == "int8":
                _log.warning("Only the fast back end has decode_precision=int8, so decoding is in float32.")
    return fast if _chosen[key] else GenericBackend(translator, settings, keys)


def _can_use(fast: FastBackend, translator: Translator, settings: DecodeSettings) -> bool:
    dtype = decoding_dtype(settings.decode_precision, translator.device)
    problem = why_unsupported(translator, dtype)
    if not problem and settings.backend == "auto":
        # In float32 the check uses the decoder that then does the work, so the weights are laid out only once.
        exact = settings.model_copy(update={"decode_precision": "float32"})
        checked = fast if dtype == torch.float32 else FastBackend(translator, exact)
        problem = difference_from_transformers(translator, checked.decoder)
    if not problem:
        return True
    cause = f"The fast back end cannot run {translator.spec.location} on {translator.device}: {problem}."
    if settings.backend == "fast":
        raise ModelError(f"{cause} Set backend to auto or generic.")
    _log.warning("%s Riffle goes on with the generic one, which is slower. Set backend=generic to skip this.", cause)
    return False
