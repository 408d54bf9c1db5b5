"""Unicode's normal forms, in a time that is proportional to the text's length."""

import unicodedata
from itertools import groupby
from typing import Literal

import regex

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
_SHORTEST_SLOW_RUN = 200
# The two half-width Japanese marks are letters, which decompose into marks.
_MARKS = regex.compile(r"[\p{M}\uff9e\uff9f]{30,}")


def normal_form(form: Form, text: str) -> str:
    """What `unicodedata.normalize` gives. That sorts a run of combining marks in quadratic time, so a long run is
    sorted here first."""
    if len(text) >= _SHORTEST_SLOW_RUN and not text.isascii():
        text = _MARKS.sub(lambda run: _sorted_marks("NFKD" if "K" in form else "NFD", run[0]), text)
    return unicodedata.normalize(form, text)


def _sorted_marks(form: Form, run: str) -> str:
    marks = "".join(unicodedata.normalize(form, mark) for mark in run)
    # A mark of class 0 never moves, and no other moves past it.
    stretches = groupby(marks, lambda mark: bool(unicodedata.combining(mark)))
    return "".join(mark for _, stretch in stretches for mark in sorted(stretch, key=unicodedata.combining))
