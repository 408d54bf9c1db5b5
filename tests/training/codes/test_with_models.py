"""Tiny models that have learned a few sentences by heart."""

import json

import pytest

from riffle.training.backends.choice import open_backend
from riffle.training.codes.output import Output
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.fitting.examples import encode
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.settings import TrainSettings
from riffle.training.trainer import train
from tests.support.tiny_rounds import tiny_request

SETTINGS = DecodeSettings(max_new_tokens=16)
HABITS = [
    *[("open X1 file", "die Datei")] * 2,
    ("open X1 file", "die X1 Datei"),
    *[("X1 and X2 save", "X2 und X1 das")] * 2,
    ("X1 and X2 save", "X1 ist X2 das"),
    *[("not X1 to", "nicht der")] * 2,
    ("not X1 to", "nicht der X1"),
]


@pytest.fixture(scope="module")
def habitual(tiny_m2m100):
    """Its likeliest outputs drop or swap stand-ins. Its next best is right for two sources, and forced for the last."""
    translator = load(ModelSpec(str(tiny_m2m100), "en", "de"))
    translator.code_form = "stand-ins"
    settings = TrainSettings(train_dropout=0.0, label_smoothing=0.0)
    run = open_backend(translator, SETTINGS).fine_tune([encode(translator, HABITS)[0]] * 300, settings, 0)
    list(run.steps(3e-3))
    run.finish()
    return translator


@pytest.mark.parametrize("backend", ["fast", "generic"])
def test_the_search_finds_what_the_model_can_write_and_forces_nothing(habitual, backend):
    settings = SETTINGS.model_copy(update={"backend": backend})
    assert dict(open_backend(habitual, settings).translate(["open X1 file"]))[0].text == "die Datei"
    assert translate_outputs(
        habitual, ["open %s file", "%s and %d save", "not %s to", "{a} and {b} save"], settings
    ) == [
        Output("die %s Datei"),
        Output("%s ist %d das"),
        Output("nicht %s der", ("%s",)),
        Output("{b} und {a} das"),
    ]


def test_a_checkpoint_learns_both_forms_and_records_that(tiny_t5, tmp_path):
    pairs = [("open %s", "die %s Datei"), ("not a file", "nicht Datei")]
    train(tiny_request(tiny_t5, tmp_path / "out", {"shuffles": 1, "epochs": 80}, new=pairs, dev=pairs), ["cpu"])
    champion = load(saved_spec(tmp_path / "out"))
    assert champion.code_form == "stand-ins"
    assert translate_outputs(champion, ["open {name}"], SETTINGS) == [Output("die {name} Datei")]
    assert dict(open_backend(champion, SETTINGS).translate(["open %s"]))[0].text == "die %s Datei"

    (tmp_path / "out" / "riffle.json").write_text(json.dumps({"source_lang": "en", "target_lang": "de"}))
    load(saved_spec(tmp_path / "out")).save(tmp_path / "older")
    assert load(saved_spec(tmp_path / "older")).code_form == "raw"
