"""No model's text loses, doubles, alters or invents a code."""

import random
import re

import pytest

from riffle.training.codes.comparing import placeholder_problem
from riffle.training.codes.guard import translate_guarded
from riffle.training.decoding.certainty import Written
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from tests.training.codes.oracle import ANYWHERE, IN_ORDER, LINKS, PATTERNS, TAGS, WORDS, assert_kept, random_source

JUNK = [
    *"%{}<>[]()`#$&;:@*'\\/._-|\n\t\0 §5sd",
    *IN_ORDER,
    *ANYWHERE,
    *("<b>", "</b>", "{n, plural,", "other {", "https://", "www.", "&amp", "NAME", "X", "x 1", "X0", "X77", "語"),
    *[f"X{number}" for number in range(1, 7)] * 6,
    *[" "] * 40,
]


class Babbler:
    """Writes one real word among broken codes, other texts' codes and stand-ins."""

    def __init__(self, chance):
        self.chance = chance

    def translate(self, texts, hints=()):
        for index in range(len(texts)):
            pieces = [*self.chance.choices(JUNK, k=self.chance.randint(0, 12)), " Wort "]
            yield index, Written("".join(self.chance.sample(pieces, len(pieces))))

    search = translate


@pytest.mark.parametrize("form", ["stand-ins", "raw"])
def test_codes_survive_a_model_that_writes_broken_codes(form):
    chance = random.Random(form)
    sources = [random_source(chance) for _ in range(600)]
    outputs = dict(translate_guarded(Babbler(chance), form, [source.text for source in sources], str, PATTERNS))
    for index, source in enumerate(sources):
        assert_kept(source, outputs[index].text)
    # Giving the source back would keep its codes too.
    assert sum("Wort" in output.text for output in outputs.values()) > 0.97 * len(sources)


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("t5", {"backend": "fast"}),
        ("t5", {"backend": "generic", "max_new_tokens": 1}),
        ("m2m100", {"backend": "generic", "beam": 2}),
        ("marian", {"backend": "fast", "beam": 3, "spelling": {"e": "%", "s": "{"}}),
        ("bart", {"backend": "generic"}),
    ],
)
def test_codes_survive_a_random_model(lively, family, settings):
    chance = random.Random(f"{family} {settings}")
    sources = [random_source(chance) for _ in range(20)]
    decoding = DecodeSettings(**{"max_new_tokens": 12, "code_patterns": PATTERNS} | settings)
    outputs = translate_outputs(lively(family), [source.text for source in sources], decoding)
    for source, output in zip(sources, outputs, strict=True):
        assert_kept(source, output.text)
    assert any(output.placed for output in outputs)
    assert any(output.text != source.text for source, output in zip(sources, outputs, strict=True))


class Copier:
    def translate(self, texts, hints):
        return enumerate(map(Written, texts))

    def search(self, passages):
        assert not passages
        return iter(())


def test_a_model_that_copies_gives_the_source_back_with_nothing_placed():
    chance = random.Random(0)
    sources = [random_source(chance).text for _ in range(400)]
    for index, output in translate_guarded(Copier(), "stand-ins", sources, str, PATTERNS):
        assert (output.text, output.placed) == (sources[index], ())


def test_codes_survive_in_a_source_that_is_itself_broken():
    chance = random.Random(0)
    pieces = [*JUNK, *WORDS * 8, "}", "} other {", "\n  ", *(code for pair in TAGS + LINKS for code in pair)]
    sources = ["".join(chance.choices(pieces, k=chance.randint(1, 16))) for _ in range(1500)]
    for index, output in translate_guarded(Babbler(chance), "stand-ins", sources, str, PATTERNS):
        assert placeholder_problem(sources[index], output.text, PATTERNS) is None
        assert [output.text.count(sign) for sign in "{}<`\n"] == [sources[index].count(sign) for sign in "{}<`\n"]


def test_pythons_own_formatting_takes_every_output():
    chance = random.Random(0)
    printf, braces = "%s of %5.1f%% is in %r, %d times", "{} of {!r:>9} is in {name}, {{not}} {} times"
    for _, output in translate_guarded(Babbler(chance), "stand-ins", [printf] * 200, str, ()):
        assert "0.5%" in output.text % ("a", 0.5, "b", 3)
    for _, output in translate_guarded(Babbler(chance), "stand-ins", [braces] * 200, str, ()):
        assert re.search("ONE.*'TWO'.*THREE", output.text.format("ONE", "TWO", "THREE", name="x"))


def test_a_wrapped_source_with_a_nul_character_is_given_back_if_the_model_writes_nothing():
    class Silent:
        def translate(self, texts, hints=()):
            return ((index, Written("")) for index in range(len(texts)))

        search = translate

    source = "The first line of this \0 text is long enough to have %s\n  been wrapped"
    assert "%s" in dict(translate_guarded(Silent(), "stand-ins", [source], str, ()))[0].text
