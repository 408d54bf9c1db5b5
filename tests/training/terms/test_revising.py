"""Tiny models that have learned a few sentences by heart, and a model whose words are scripted."""

import re

import pytest

from riffle.training.backends.choice import open_backend
from riffle.training.codes.guard import translate_guarded
from riffle.training.decoding.certainty import Written
from riffle.training.decoding.hints import Hints, TermHint
from riffle.training.decoding.rated import RatedToken
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.fitting.examples import encode
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from riffle.training.settings import TrainSettings
from riffle.training.terms.places import places

HABITS = [
    *[("open file X1", "die Datei ist X1")] * 2,
    ("open file X1", "die und das X1"),
    ("open X1", "die X1"),
    ("save file", "nicht"),
    ("save", "nicht"),
]


@pytest.fixture(scope="module")
def habitual(tiny_m2m100):
    translator = load(ModelSpec(str(tiny_m2m100), "en", "de"))
    translator.code_form = "stand-ins"
    settings = TrainSettings(train_dropout=0.0, label_smoothing=0.0)
    run = open_backend(translator, DecodeSettings()).fine_tune([encode(translator, HABITS)[0]] * 150, settings, 0)
    list(run.steps(1e-2))
    run.finish()
    return translator


@pytest.mark.parametrize("backend", ["fast", "generic"])
def test_a_model_writes_on_from_the_term_and_gets_none_that_it_has_no_place_for(habitual, backend):
    settings, hints = DecodeSettings(backend=backend, max_new_tokens=16), Hints(terms=(TermHint("file", ("Und",)),))
    sources = ["open file %s", "open file %s", "save file"]
    outputs = translate_outputs(habitual, sources, settings, hints=[Hints(), hints, hints])
    assert [output.text.split()[:2] for output in outputs] == [["die", "Datei"], ["die", "Und"], ["nicht"]]
    assert outputs[1].text.count("%s") == 1
    assert "Datei" not in outputs[1].text


class Scripted:
    """Translates word by word. `rests` has what it writes after a start, if that is not the rest word by word."""

    def __init__(self, rests=None, likely=()):
        self.words = {"the": "la", "stack": "cheminée", "stacks": "cheminées", "of": "de", "apple": "pomme"}
        self.rests, self.likely, self.rated = rests or {}, likely, 0

    def _words(self, source):
        return [self.words.get(word.lower(), word) for word in source.split()]

    def translate(self, texts, hints):
        return enumerate(Written(" ".join(self._words(text))) for text in texts)

    def search(self, passages):
        return iter(())

    def rate(self, pairs):
        for index, (source, text) in enumerate(pairs):
            self.rated += 1
            expected, likeliest = self._words(source), (" la", " le", " cheminée", " tour")
            words = re.finditer(r"\S+", text)
            is_likely = text in self.likely
            yield (
                index,
                [
                    RatedToken(
                        m.start(), m[0], 0 if is_likely or m[0] in expected else -9, likeliest[2 * (m[0] != "la") :]
                    )
                    for m in words
                ],
            )

    def complete(self, pairs, hints):
        for index, (source, start) in enumerate(pairs):
            yield (
                index,
                self.rests.get(start, "".join(f" {word}" for word in self._words(source)[len(start.split()) :])),
            )


def translated(source, *terms, model=None):
    outputs = translate_guarded(model or Scripted(), "stand-ins", [source], str, [], [Hints(terms=terms)])
    return dict(outputs)[0].text


STACK, APPLE = TermHint("stack", ("pile",)), TermHint("Apple", ("Apple",), keep=True)


def test_every_term_of_every_line_takes_the_place_of_the_models_word():
    assert translated("the stack of Apple %s\n\nstack", STACK, APPLE) == "la pile de Apple %s\n\npile"


def test_the_model_inflects_the_term_and_chooses_its_article():
    model = Scripted({"le tas": " plein", "la pile": "s"}, likely=["le tas"])
    assert translated("the stack full", TermHint("stack", ("tas",)), model=model) == "le tas plein"
    assert translated("the stacks", TermHint("stacks", ("pile",)), model=model) == "la piles"


@pytest.mark.parametrize("rest", [" cheminée X1 overflow", " overflow", " X1", " X1 overflow a b c d"])
def test_a_rest_that_repeats_the_models_word_or_loses_or_adds_something_is_not_used(rest):
    assert translated("the stack %s overflow", STACK, model=Scripted({"la pile": rest})) == "la pile %s overflow"


def test_a_forbidden_word_gives_way_to_the_agreed_one_or_the_models_next_choice():
    assert translated("the stack", TermHint("stack", ("pile",), ("cheminée",))) == "la pile"
    assert translated("the stack", TermHint("stack", (), ("cheminée",))) == "la tour"


def test_a_text_that_has_its_terms_costs_nothing_more():
    model = Scripted()
    assert translated("the stacks", TermHint("stacks", ("cheminée",)), APPLE, model=model) == "la cheminées"
    assert not model.rated


def test_terms_are_found_as_whole_words_and_in_scripts_without_spaces():
    mask, face, han = TermHint("mask"), TermHint("face  mask"), TermHint("口罩")
    text = "face mask, masking, max_mask, 戴mask戴口罩"
    assert places(text, [mask, face, han]) == [(0, 9, face), (31, 35, mask), (36, 38, han)]
