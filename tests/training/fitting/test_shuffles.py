from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.fitting.shuffles import TrainingData


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(1, 20), st.integers(0, 20), st.integers(0, 20), st.integers(1, 5), st.integers(1, 9))
def test_each_epoch_holds_every_new_pair_and_earlier_ones_take_turns(new, earlier, replayed, epochs, batch_size):
    data = TrainingData(range(new), range(100, 100 + earlier), min(replayed, earlier))
    batches = data.batches(epochs, batch_size, seed=3)
    seen = Counter(example for batch in batches for example in batch)
    turns = [seen[example] for example in data.earlier]
    assert len(batches) == data.steps(epochs, batch_size)
    assert max(map(len, batches)) <= batch_size
    assert all(seen[example] == epochs for example in data.new)
    assert sum(turns) == epochs * data.replayed
    assert max(turns, default=0) - min(turns, default=0) <= 1


def test_the_seed_fixes_the_order_and_each_epoch_has_its_own():
    data = TrainingData(range(30))
    first, second = data.batches(2, 30, seed=1)
    assert first != second
    assert data.batches(2, 30, seed=1) == [first, second] != data.batches(2, 30, seed=2)
