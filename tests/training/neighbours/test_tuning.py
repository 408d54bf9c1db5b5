from riffle.training.neighbours import tuning
from riffle.training.neighbours.tuning import SLICE, STRENGTHS, tune

PAIRS = [(f"source {number}", f"Ziel {number}") for number in range(60)]
EXAMPLES = [()] * len(PAIRS)


def model(is_right):
    def translate(sources, hints):
        numbers = (int(source.split()[1]) for source in sources)
        return [f"Ziel {at}" if is_right(at, own.strength) else "xx" for at, own in zip(numbers, hints, strict=True)]

    return translate


def test_the_best_strength_wins():
    found = tune(model(lambda number, strength: number % 2 or strength == STRENGTHS[1]), PAIRS, EXAMPLES)
    assert (found.strength, found.pairs, found.best_chrf) == (STRENGTHS[1], 60, 100)


def test_a_gain_that_may_be_luck_does_not_win():
    found = tune(model(lambda number, strength: number >= 5 if strength else number < 54), PAIRS, EXAMPLES)
    assert found.best_chrf > found.plain_chrf
    assert found.strength is None


def test_out_of_time_it_decides_on_what_is_done(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_SECONDS", -1)
    found = tune(model(lambda number, strength: strength), PAIRS, EXAMPLES)
    assert (found.strength, found.pairs) == (STRENGTHS[0], SLICE)
