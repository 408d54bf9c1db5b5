from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.fitting.shuffles import Lessons


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(1, 20), st.integers(0, 20), st.integers(0, 20), st.integers(1, 5), st.integers(1, 9))
def test_each_epoch_holds_every_new_pair_and_earlier_ones_take_turns(new, earlier, replayed, epochs, batch_size):
    lessons = Lessons(range(new), range(100, 100 + earlier), min(replayed, earlier))
    batches = lessons.batches(epochs, batch_size, seed=3)
    seen = Counter(example for batch in batches for example in batch)
    turns = [seen[example] for example in lessons.earlier]
    assert len(batches) == lessons.steps(epochs, batch_size)
    assert max(map(len, batches)) <= batch_size
    assert all(seen[example] == epochs for example in lessons.new)
    assert sum(turns) == epochs * lessons.replayed
    assert max(turns, default=0) - min(turns, default=0) <= 1


def test_the_seed_fixes_the_order_and_each_epoch_has_its_own():
    lessons = Lessons(range(30))
    first, second = lessons.batches(2, 30, seed=1)
    assert first != second
    assert lessons.batches(2, 30, seed=1) == [first, second] != lessons.batches(2, 30, seed=2)
