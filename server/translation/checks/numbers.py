"""Whether a translation keeps its source's numbers, however each language writes them."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from ....training.codes.comparing import listed
from ..folding import fold
from .number_words import can_spell, is_spelled

_NUMBER = re.compile(r"\d{1,3}(?: \d{3}(?!\d))++(?:[.,]\d++)?|\d++(?:[.,'’:]\d++)*+|(?<![\w.)])\.\d++")
_GROUPED = re.compile(r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'’ ])(?:\d{2,3}(?P=mark))*\d{3})(?:(?!(?P=mark))[.,](\d+))?")
_DECIMAL = re.compile(r"(\d*)(?:[.,](\d+))?")
_CLOCK = re.compile(r"[012]?\d[.:][0-5]\d")
_HALF_DAY = re.compile(r" ?[ap]\.? ?m\b", re.IGNORECASE)
_SCALE = re.compile(
    r" ?(?:(?P<e9>b[iy]l[lijy]|bn\b|mil+[ijy]+ar|mil mill|mrd|млрд|миллиард)|(?P<e8>[億亿억])|(?P<e7>crore|करोड|千万)"
    r"|(?P<e6>m[iy]l+[ijyoó]|milh[õã]|mio\b|млн|миллион|juta|百万)|(?P<e5>lakh|लाख)|(?P<e4>[万萬만])"
    r"|(?P<e3>thousand|tausend|duisend|mille\b|mil\b|k\b|тыс|ribu|千|천))",
    re.IGNORECASE,
)
# What one imperial unit is in each metric unit that a translator may convert it to.
_METRIC = {
    "miles?|mph": (1.609,),
    "foot|feet|ft": (0.3048, 30.48),
    "inch|inches": (2.54, 25.4),
    "yards?": (0.9144,),
    "pounds?|lbs?": (0.4536, 453.6),
    "ounces?|oz": (28.35,),
    "gallons?": (3.785, 4.546),
    "acres?": (0.4047,),
}
_UNIT = re.compile(r"(?: ?(?:to|or|[-–]) ?[\d.,]++)?[ -]?([a-z]+)")
_SEPARATORS = str.maketrans("٫٬\u00a0\u202f\u2009", ".,   ")
_OTHER_DIGIT = re.compile(r"[^\W0-9_a-zA-Z]")
_MOST_DIGITS = 60
_MOST_SPELLED = 100


class Number(NamedTuple):
    text: str
    # What the whole may mean: "2 million" is 2 or 2000000, "3 pm" is 3 or 15.
    values: frozenset[Decimal]
    # The pieces of a time, date, version or list, each with what it may mean.
    parts: tuple[frozenset[Decimal], ...]
    # Another unit's measure in brackets, or the measure before it: translators often keep one of the two.
    converted: bool
    metric: tuple[float, ...]

    @property
    def readings(self) -> frozenset[Decimal]:
        return self.values.union(*self.parts)


def number_problem(source: str, translation: str, target_lang: str) -> str | None:
    """Both texts are prose, without codes. A number that only the translation has is fine: "five" may become "5"."""
    wanted = find_numbers(source)
    if not wanted:
        return None
    found = find_numbers(translation)
    lost, added = _unmatched(wanted, found), _unmatched(found, wanted)
    if lost and len(lost) <= _MOST_SPELLED:
        lost = [number for number in lost if not _is_made_metric(number, added)]
        words = fold(translation)
        lost = [number for number in lost if not any(is_spelled(v, words, target_lang) for v in number.readings)]
    if not added:
        partly_kept = len(lost) < len(wanted)
        lost = [n for n in lost if not (n.converted and partly_kept) and not _may_be_a_word(n, target_lang)]
    if not lost:
        return None
    instead = f", and has {listed(number.text for number in added)}" if added else ""
    return f"The translation lacks the number {listed(dict.fromkeys(number.text for number in lost))}{instead}."


def find_numbers(text: str) -> list[Number]:
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda c: str(unicodedata.decimal(c[0], c[0])), text.translate(_SEPARATORS))
    return [_read(match) for match in _NUMBER.finditer(text)]


def _read(match: re.Match[str]) -> Number:
    text = match[0][:_MOST_DIGITS].rstrip(".,'’: ")
    before, after = (
        match.string[max(0, match.start() - 24) : match.start()],
        match.string[match.end() : match.end() + 24],
    )
    values: set[Decimal] = set()
    if grouped := _GROUPED.fullmatch(text):
        values.add(Decimal(re.sub(r"\D", "", grouped["whole"]) + "." + (grouped[3] or "0")))
    elif plain := _DECIMAL.fullmatch(text):
        values.add(Decimal(f"{plain[1] or 0}.{plain[2] or 0}"))
    pieces = [{Decimal(piece)} for piece in re.findall(r"\d+", text)]
    clock = _CLOCK.fullmatch(text)
    compound = clock or not values or " " in text
    if scale := _SCALE.match(after):
        values |= {value.scaleb(int(str(scale.lastgroup)[1:])) for value in values}
    if (clock and ":" in text) or _HALF_DAY.match(after):
        pieces[0] |= {(hour + 12) % 24 for hour in pieces[0] if hour <= 24}
    if clock:
        values.add(Decimal(re.sub(r"\D", "", text)))
    if len(pieces) == 1:
        values |= pieces[0]
    if re.fullmatch(r"(?:19|20)\d\d", text) and (re.match(r"['’]?s\b", after) or re.search(r"\d{4} ?[-–/] ?$", before)):
        values.add(Decimal(text[2:]))  # "the 1960s", "1995-1996"
    converted = re.search(r"\d[^\d(]*\([^\d()]*$", before) or re.match(r"[^\d()]*\([^\d()]*\d", after)
    parts = tuple(map(frozenset, pieces)) if compound else ()
    return Number(text, frozenset(values), parts, bool(converted), _metric_values(values, after))


def _metric_values(values: set[Decimal], after: str) -> tuple[float, ...]:
    if re.match(r" ?(?:°|degrees) ?F", after):
        return tuple(abs(float(value) - 32) / 1.8 for value in values)
    unit = _UNIT.match(after)
    factors = [factor for names, each in _METRIC.items() if unit and re.fullmatch(names, unit[1]) for factor in each]
    return tuple(float(value) * factor for value in values for factor in factors)


def _is_made_metric(number: Number, added: list[Number]) -> bool:
    """A converted measure is usually rounded."""
    return any(
        abs(float(value) - exact) <= 0.1 * exact for exact in number.metric for other in added for value in other.values
    )


def _unmatched(numbers: list[Number], others: list[Number]) -> list[Number]:
    known = {reading for other in others for reading in other.readings}

    def is_known(number: Number) -> bool:
        # "11:00" may become "11 Uhr".
        parts = [part for part in number.parts if any(part)]
        return bool(number.values & known) or (bool(parts) and all(part & known for part in parts))

    return [number for number in numbers if not is_known(number)]


def _may_be_a_word(number: Number, language: str) -> bool:
    """0 and 1 hide in words like "no" and "a". Where number words are unknown, any short one may."""
    if can_spell(language):
        return any(value in (0, 1) for value in number.values)
    return any(value == int(value) and (value <= 20 or (value <= 100 and value % 10 == 0)) for value in number.values)
