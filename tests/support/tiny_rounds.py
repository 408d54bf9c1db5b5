"""Rounds of training that a tiny random model finishes in a moment."""

from safetensors.torch import load_file

from riffle.training.models.spec import ModelSpec
from riffle.training.results import TrainRequest
from riffle.training.settings import TrainSettings

MPS_IS_FULL = "MPS backend out of memory (MPS allocated: 8.90 GB, other allocations: 1.10 GB, max allowed: 9.07 GB)."
PAIRS = [
    ("open the file", "die Datei"),
    ("not a file", "nicht Datei"),
    ("the file is open", "das ist die Datei"),
    ("save and open", "und das"),
]
QUICK = {"shuffles": 2, "epochs": 20, "learning_rate": 1e-2, "train_dropout": 0.0}
"""Enough to learn PAIRS."""


def tiny_request(model, out, settings=None, **fields):
    spec = ModelSpec(str(model), "en", "de")
    defaults = {"base": spec, "champion": spec, "new": PAIRS, "dev": PAIRS, "out": out}
    defaults["decoding"] = {"max_new_tokens": 16}
    return TrainRequest(**defaults | fields, settings=TrainSettings(**QUICK | (settings or {})))


def saved_weights(folder):
    return load_file(folder / "model.safetensors")
