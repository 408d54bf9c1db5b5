from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pick:
    index: int
    """The segment's position in the pool."""
    rank: int
    """1 for the first pick."""
    score: float | None
    """The strategy's own measure at the moment of the pick. A random pick has none."""


@dataclass(frozen=True)
class Selection:
    picks: list[Pick]
    """Best first."""
    held_back: dict[str, list[int]] = field(default_factory=dict)
    """Pool positions, under a reason that reads well after a count: "3 too long"."""
    considered: int = 0
    """How many segments the strategy ranked, once junk was held back and any shortlist was drawn."""
