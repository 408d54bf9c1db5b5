"""Each family through select, train, save, load and translate, into a language and letters that it lacks."""

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from riffle.selection import Budget, SelectionSettings, select
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.decoding.translate import translate
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.progress import silent
from riffle.training.results import TrainRequest
from riffle.training.settings import TrainSettings
from riffle.training.trainer import train
from tests.support.tiny_models import tiny_model

ANSWERS = {"open the file": "Kreyòl", "save a file": "Ọmọ ist", "not German": "ɗan ƙasa", "English and French": "Ŋutsu"}


def test_a_family_learns_what_it_selected(kind, tmp_path):
    options = {"targets": ["deu", "fra"]} if kind == "marian-multi" else {}
    folder = tiny_model(kind.removesuffix("-multi"), tmp_path / "base", **options)
    base, decoding, pool = ModelSpec(str(folder), "en", "gcf", related_lang="fr"), DecodeSettings(), list(ANSWERS)

    signals = ModelSignals(lambda: load(base), decoding, tmp_path / "cache", silent)
    picks = select(pool, Budget(sentences=3), SelectionSettings(strategy="token-entropy"), signals).picks
    sources = [pool[pick.index] for pick in picks]
    targets = [ANSWERS[source] for source in sources]
    assert len(set(sources)) == 3

    pairs = list(zip(sources, targets, strict=True))
    settings = TrainSettings(shuffles=1, epochs=150, learning_rate=1e-2, train_dropout=0, scale_rates=False)
    request = TrainRequest(base=base, champion=base, new=pairs, dev=pairs, settings=settings, out=tmp_path / "out")
    result = train(request, ["cpu"])
    assert result.promoted
    assert set(result.added_characters) == set("".join(targets)) & set("òỌọɗƙŊ")

    champion = load(saved_spec(tmp_path / "out"))
    assert result.dev.outputs == translate(champion, sources, decoding) == targets
    assert translate(champion, sources, DecodeSettings(beam=2)) == targets

    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "out")
    prompt = {"t5": champion.direction.prompt, "marian-multi": ">>gcf<< "}.get(kind, "")
    inputs = tokenizer([prompt + source for source in sources], padding=True, return_tensors="pt")
    outputs = AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "out").generate(**inputs)
    assert tokenizer.batch_decode(outputs, skip_special_tokens=True) == targets
