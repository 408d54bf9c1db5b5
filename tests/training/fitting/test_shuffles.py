from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.fitting.examples import Example
from riffle.training.fitting.shuffles import TrainingData


def examples(tokens, masked=()):
    return [Example([token], [0], [token], 1, tuple(masked)) for token in tokens]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(1, 20), st.integers(0, 20), st.integers(0, 20), st.integers(1, 5), st.integers(1, 9))
def test_each_epoch_holds_every_new_pair_and_earlier_ones_take_turns(new, earlier, replayed, epochs, batch_size):
    data = TrainingData(examples(range(new)), examples(range(100, 100 + earlier)), min(replayed, earlier))
    batches = data.batches(epochs, batch_size, seed=3)
    seen = Counter(example.source[0] for batch in batches for example in batch)
    turns = [seen[example.source[0]] for example in data.earlier]
    assert len(batches) == data.steps(epochs, batch_size)
    assert max(map(len, batches)) <= batch_size
    assert all(seen[example.source[0]] == epochs for example in data.new)
    assert sum(turns) == epochs * data.replayed
    assert max(turns, default=0) - min(turns, default=0) <= 1


def test_the_seed_fixes_the_order_and_each_epoch_has_its_own():
    data = TrainingData(examples(range(30)))
    first, second = data.batches(2, 30, seed=1)
    assert first != second
    assert data.batches(2, 30, seed=1) == [first, second] != data.batches(2, 30, seed=2)


def test_a_pair_with_codes_is_learned_in_its_two_forms_by_turns():
    data = TrainingData(examples([1], examples([2, 3])), examples([4], examples([5])) + examples([6]), replayed=1)
    batches = data.batches(4, 8, seed=0)
    assert len(batches) == data.steps(4, 8)
    assert Counter(example.source[0] for batch in batches for example in batch) == {1: 2, 2: 2, 3: 2, 4: 1, 5: 1, 6: 2}
