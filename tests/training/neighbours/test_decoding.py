"""A random model writes what its examples say, on every way of decoding."""

import numpy as np
import pytest

from riffle.training.backends.choice import open_backend
from riffle.training.backends.fast.decoding.greedy import FastDecoder
from riffle.training.decoding.hints import Hints, Strength
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.fitting.examples import encode
from riffle.training.neighbours import cache

PAIRS = (("open the file", "die Datei ist"), ("Save it!", "das nicht"), ("not a file to save", "der die das Datei"))
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
FULL = Strength(0.3, 1.0)
WAYS = [{"backend": "fast"}, {"backend": "generic"}, {"backend": "fast", "beam": 3}]


def outputs(translator, sources, hints, keys=None, **settings):
    hints = [hints] * len(sources) if isinstance(hints, Hints) else hints
    return translate_outputs(translator, sources, DecodeSettings(max_new_tokens=24, **settings), hints=hints, keys=keys)


def texts_of(*arguments, **settings):
    return [output.text for output in outputs(*arguments, **settings)]


@pytest.mark.parametrize("way", WAYS)
def test_a_translation_is_used_with_no_training(each_family, way):
    written = outputs(each_family, SOURCES, Hints(PAIRS, strength=FULL), **way)
    assert [output.text for output in written] == TARGETS
    assert all(
        # Every key is found exactly, so the neighbours have the whole say.
        output.certainty.mean_support == pytest.approx(output.certainty.mean_probability, abs=0.01)
        for output in written
    )


def test_the_back_ends_have_the_same_keys(each_family):
    examples, _ = encode(each_family, PAIRS)
    fast, generic = (
        dict(open_backend(each_family, DecodeSettings(backend=name)).decoder.keys(examples))
        for name in ("fast", "generic")
    )
    for index in range(len(PAIRS)):
        np.testing.assert_allclose(fast[index], generic[index], atol=1e-4)


def test_the_back_ends_mix_alike(translator, texts):
    hints = Hints(PAIRS, strength=Strength(0.1, 0.4))
    fast, generic = (outputs(translator, texts, hints, backend=name) for name in ("fast", "generic"))
    assert fast == generic != outputs(translator, texts, Hints())
    for ours, theirs in zip(fast, generic, strict=True):
        assert vars(ours.certainty) == pytest.approx(vars(theirs.certainty), abs=2e-3)


@pytest.mark.parametrize("way", WAYS)
def test_a_source_sees_only_its_own_examples(translator, way):
    hints = [Hints(PAIRS, strength=FULL), Hints(PAIRS), Hints(strength=FULL), Hints()]
    steered, *others = outputs(translator, SOURCES[:1] * 4, hints, **way)
    assert steered.text == TARGETS[0]
    assert others == outputs(translator, SOURCES[:1], (), **way) * 3 != [steered] * 3
    assert not any(output.certainty.mean_support for output in others)


@pytest.mark.parametrize("way", WAYS)
def test_an_example_serves_a_source_with_other_codes(translator, way):
    translator.code_form = "stand-ins"
    hints = Hints((("open %s file\n\nSave it!", "die %s Datei\n\ndas nicht"),), strength=FULL)
    assert texts_of(translator, ["open {name} file", "Save it!"], hints, **way) == ["die {name} Datei", "das nicht"]


def test_the_search_for_stand_ins_has_the_neighbours_too(translator):
    translator.code_form = "stand-ins"
    examples = (("open X1 file", "die Datei"), ("open X1 file ", "die Datei"), ("open %d file", "die %d Datei"))
    [output] = outputs(translator, ["open %s file"], Hints(examples, strength=FULL))
    assert (output.text, output.placed) == ("die %s Datei", ())


def test_a_model_that_reads_raw_codes_has_raw_examples(translator):
    hints = Hints((("open %s file", "die %s Datei"),), strength=FULL)
    assert texts_of(translator, ["open %s file"], hints) == ["die %s Datei"]


def test_an_example_past_the_limit_is_passed_over(translator):
    too_long = ("file " * translator.max_tokens, "Datei")
    assert texts_of(translator, SOURCES, Hints((too_long, *PAIRS), strength=FULL)) == TARGETS
    assert outputs(translator, SOURCES, Hints((too_long,), strength=FULL)) == outputs(translator, SOURCES, ())


def test_each_example_is_read_once_unless_its_file_is_damaged(translator, tmp_path, monkeypatch):
    read, keys = [], FastDecoder.keys
    monkeypatch.setattr(FastDecoder, "keys", lambda self, examples: read.append(len(examples)) or keys(self, examples))
    for count in (2, 3, 3):
        assert texts_of(translator, SOURCES[:count], Hints(PAIRS[:count], strength=FULL), tmp_path) == TARGETS[:count]
    assert read == [2, 1]
    empty, cut, _ = tmp_path.glob("*/*")
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-2])
    assert texts_of(translator, SOURCES, Hints(PAIRS, strength=FULL), tmp_path) == TARGETS
    assert read == [2, 1, 2]
    # What was taken back has no say, though its keys are still on disk.
    assert texts_of(translator, SOURCES[:1], Hints(PAIRS[1:], strength=FULL), tmp_path) != TARGETS[:1]


def test_the_cache_keeps_within_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 256 * 1000)
    entries = cache.Entries(np.arange(3, dtype=np.int32), np.ones((3, 50), np.float16))
    cache.KeyCache(tmp_path).add({f"aa{number}": entries for number in range(10)})
    assert len(list(tmp_path.glob("*/*"))) == 3


def test_a_cache_that_cannot_be_written_changes_no_output(translator, tmp_path, caplog):
    (tmp_path / "file").touch()
    assert texts_of(translator, SOURCES, Hints(PAIRS, strength=FULL), tmp_path / "file") == TARGETS
    assert "could not be kept" in caplog.text
