"""Which back end is used, and the fall-back from the fast one."""

from types import SimpleNamespace

import pytest
import torch

from riffle.training.backends import choice
from riffle.training.backends.choice import open_backend
from riffle.training.backends.fast.decoding import architectures, linear
from riffle.training.backends.fast.decoding.vocabulary import Vocabulary
from riffle.training.backends.fast.fitting import networks
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.errors import ModelError
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from riffle.training.trainer import train
from tests.support.tiny_rounds import tiny_request

AUTO, FAST, GENERIC = (DecodeSettings(backend=name, max_new_tokens=8) for name in ("auto", "fast", "generic"))


@pytest.fixture(autouse=True)
def nothing_checked_yet(monkeypatch):
    monkeypatch.setattr(choice, "_chosen", {})


def wrong_attention_in_training(monkeypatch):
    attend = networks.attend
    monkeypatch.setattr(networks, "attend", lambda *given, **named: 1.05 * attend(*given, **named))


def wrong_encoder(monkeypatch):
    monkeypatch.setattr(architectures, "_activation", lambda module: torch.tanh)


def wrong_output_scale(monkeypatch):
    monkeypatch.setattr(architectures, "Vocabulary", lambda w, b, scale, *rest: Vocabulary(w, b, 1.05 * scale, *rest))


def wrong_token(monkeypatch):
    top_two = Vocabulary._top_two
    monkeypatch.setattr(Vocabulary, "_top_two", lambda *given: (top_two(*given)[0] * 0 + 7, *top_two(*given)[1:]))


def changed_internals(monkeypatch):
    monkeypatch.setattr(architectures, "weight_of", lambda module: module.renamed)


def missing_operator(monkeypatch):
    monkeypatch.setattr(linear, "_is_x86", lambda weight: True)
    monkeypatch.setattr(linear, "_mkldnn", SimpleNamespace())


def test_auto_is_fast_for_every_family_that_it_has(each_family, caplog):
    assert open_backend(each_family, AUTO).name == "fast"
    assert not caplog.text


@pytest.mark.t5
def test_auto_is_fast_for_t5_small():
    assert open_backend(load(ModelSpec("google-t5/t5-small", "en", "de")), AUTO).name == "fast"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (wrong_attention_in_training, "training logits differ"),
        (wrong_encoder, "embeddings differ"),
        (wrong_output_scale, "token statistics differ"),
        (wrong_token, "differ from transformers' own"),
        (changed_internals, "failed on a few sentences: AttributeError"),
        (missing_operator, "an operator that it needs is missing"),
    ],
)
def test_a_fault_is_reported_once_and_the_generic_back_end_goes_on(
    translator, texts, fault, cause, monkeypatch, caplog
):
    fault(monkeypatch)
    assert translate(translator, texts[:3], AUTO) == translate(translator, texts[:3], GENERIC)
    assert open_backend(translator, AUTO).name == "generic"
    [warning] = caplog.records
    assert (warning.name, warning.levelname) == ("riffle.training.backends.choice", "WARNING")
    assert cause in warning.message and "goes on with the generic one" in warning.message


def test_a_round_goes_on_without_the_operators(tiny_t5, tmp_path, monkeypatch, caplog):
    missing_operator(monkeypatch)
    result = train(tiny_request(tiny_t5, tmp_path / "out", {"keep_optimizer": True}), ["cpu"])
    assert result.promoted and result.dev.chrf > 80
    assert [each.kind for each in result.candidates] == ["shuffle", "shuffle", "soup"]
    assert len(caplog.records) == 1


def test_the_check_runs_once_for_each_model_and_only_with_auto(lively, monkeypatch):
    checked = []
    monkeypatch.setattr(choice, "difference_from_transformers", lambda model, _: checked.append(model.family.name))
    for family, settings in [("marian", FAST), ("marian", GENERIC), *[("t5", AUTO), ("nllb", AUTO)] * 2]:
        open_backend(lively(family), settings)
    assert checked == ["t5", "nllb"]


def test_an_architecture_that_fast_lacks_is_generic_with_a_warning_unless_that_was_asked_for(lively, caplog):
    assert open_backend(lively("bart"), GENERIC).name == "generic" and not caplog.text
    assert open_backend(lively("bart"), AUTO).name == "generic"
    assert "no code for the bart architecture" in caplog.text


def test_asking_for_fast_where_it_cannot_run_is_an_error(lively, monkeypatch):
    with pytest.raises(ModelError, match=r"bart architecture\. Set backend to auto or generic"):
        open_backend(lively("bart"), FAST)
    missing_operator(monkeypatch)
    with pytest.raises(ModelError, match="operator that it needs is missing"):
        open_backend(lively("t5"), FAST)


def test_int8_without_the_fast_back_end_is_float32_with_a_warning(translator, texts, caplog):
    int8 = GENERIC.model_copy(update={"decode_precision": "int8"})
    assert translate(translator, texts, int8) == translate(translator, texts, GENERIC)
    assert "decoding is in float32" in caplog.text


def test_stored_scores_do_not_depend_on_the_back_end():
    signatures = {DecodeSettings(backend=name).signature() for name in ("auto", "fast", "generic")}
    assert signatures == {"greedy|cap:3l+24|max:model|precision:auto|spelling:none|codes:kept|patterns:none"}
