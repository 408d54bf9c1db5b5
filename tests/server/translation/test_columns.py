import random
import re

import pytest

from riffle.server.translation.checks import column_warnings

LEXICON = {"the": "das", "house": "Haus", "and": "und", "water": "Wasser", "small": "klein", "with": "mit"}


def corpus(size):
    rng = random.Random(0)
    sentences = [rng.choices(list(LEXICON), k=rng.randint(3, 30)) for _ in range(size)]
    return [" ".join(words) for words in sentences], [" ".join(map(LEXICON.get, words)) for words in sentences]


def warnings(sources, targets, languages=("en", "de"), known=()):
    return column_warnings(list(zip(sources, targets, strict=False)), *languages, known)


@pytest.mark.parametrize("size", [0, 1, 9, 200])
def test_a_clean_file_has_no_warning(size):
    sources, targets = corpus(size)
    assert warnings(sources, targets, known=sources) == []


def test_a_swap_is_seen_by_english_by_script_or_by_known_sources():
    sources, targets = corpus(30)
    assert "English" in warnings(targets, sources)[0]
    assert "script" in warnings(["Доброе утро"], ["Guten Morgen"], ("de", "ru"))[0]
    assert warnings(targets, sources, ("qaa", "qab")) == []
    assert "swapped" in warnings(targets, sources, ("qaa", "qab"), known=sources[:3])[0]


def test_the_same_column_twice():
    sources, _ = corpus(10)
    assert "copy" in warnings(sources, sources)[0]


def test_a_lost_line_is_located_far_into_a_long_file():
    sources, targets = corpus(6000)
    del targets[5000]
    [warning] = warnings(sources, targets)
    assert abs(int(re.search(r"pair ([\d,]+)", warning)[1].replace(",", "")) - 5000) < 200


def test_a_column_sorted_alone():
    sources, targets = corpus(200)
    assert "misaligned from the start" in warnings(sources, sorted(targets))[0]


def test_an_iterator_is_read_no_further_than_the_sample():
    pairs = zip(*corpus(2001), strict=True)
    assert column_warnings(pairs, "en", "de") == []
    assert len(list(pairs)) == 1
