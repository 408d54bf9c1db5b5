"""Takes a dev and a test set out of one corpus."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...selection.duplicates import group_numbers
from ...training.results import Pair
from ..errors import RiffleError
from ..wording import counted

USUAL_SIZES = {"test": (0.2, 1000), "dev": (0.1, 200)}
"""A share of the corpus, and the most pairs."""


def split(pairs: list[Pair], sizes: Mapping[str, int | None], others: Sequence[Pair] = ()) -> dict[str, list[Pair]]:
    """The sets that `sizes` names, and the rest as the pool. It is the same whatever the experiment's seed.

    Pairs with nearly the same source, or the same translation, stay together. Any like `others` stay in the pool.
    """
    every, first_with = [*pairs, *others], dict[str, int]()
    same_target = [(at, first_with.setdefault(target.casefold(), at)) for at, (_, target) in enumerate(every)]
    members: defaultdict[int, list[int]] = defaultdict(list)
    for at, number in enumerate(group_numbers([source for source, _ in every], same_target)):
        members[number].append(at)
    groups = [group for group in members.values() if group[-1] < len(pairs)]
    random.Random(0).shuffle(groups)
    wanted = {
        role: sizes[role] or min(most, max(1, round(share * len(pairs))))
        for role, (share, most) in USUAL_SIZES.items()
        if role in sizes
    }
    roles, room = ["pool"] * len(pairs), dict(wanted)
    for group in groups:
        if role := next((role for role, left in room.items() if left >= len(group)), None):
            room[role] -= len(group)
            for at in group:
                roles[at] = role
    if any(room.values()) or "pool" not in roles:
        asked = " and ".join(f"a {role} set of {size:,}" for role, size in wanted.items())
        raise RiffleError(
            f"The corpus has {counted(len(pairs), 'distinct source')}, which cannot give {asked} and leave a pool, "
            "with near-duplicates kept together. Lower --dev-size or --test-size, or give --dev and --test."
        )
    return {role: [pair for pair, own in zip(pairs, roles, strict=True) if own == role] for role in (*wanted, "pool")}
