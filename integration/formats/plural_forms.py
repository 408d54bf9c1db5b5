"""A plural form: the numbers that it serves, and the unit that asks a translator for it."""

from dataclasses import dataclass, replace

from .records import Unit

MILLION = 1_000_000
NUMBERS = (*range(1001), *range(MILLION, 8 * MILLION, MILLION))
SHOWN = 6
# `msgfmt -c` lets a form leave out the number if it serves fewer than this many, up to 1,000.
OFTEN = 5


@dataclass(frozen=True)
class Form:
    """`numbers` are the first few that it serves."""

    label: str
    numbers: tuple[int, ...]
    singular: bool
    """Whether it translates the source's singular, and not its plural."""
    rare: bool
    """Whether it serves so few numbers that its text may say them in words."""


def form_for(index: int, numbers: list[int], count: int) -> Form:
    """The label depends on what the rule gives and not on how it is spelled, since paid work is stored under it."""
    if len(numbers) == len(NUMBERS):
        label = "form for every number"
    elif not numbers:
        label = f"form {index}, for fractions: no whole number takes it"
    else:
        listed = ", ".join(map(str, numbers[:SHOWN])) + ", …" * (len(numbers) > SHOWN)
        label = f"form for the number{'s' * (len(numbers) > 1)} {listed}"
    rare = count > 1 and sum(number <= 1000 for number in numbers) < OFTEN
    return Form(label, tuple(numbers[:SHOWN]), 1 in numbers and 2 not in numbers, rare)


def form_unit(entry: Unit, form: Form, source: str, other: str, *, is_first: bool) -> Unit:
    """`source` is the text that the form translates, and `other` is the entry's other text."""
    unit = replace(entry, source=source, plural=not is_first, form=form.label)
    if other != source and (form.singular or form.rare):
        unit.also_source = other
        if not form.rare:
            hint = f'This form also serves larger numbers, so it needs the placeholders of "{other.strip()}".'
            unit.note = "\n".join(filter(None, [unit.note, hint]))
    return unit
