"""Numbers and names in messages."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ranges(rows: list[int]) -> str:
    """Such as 1-3, 7."""
    present = set(rows)
    starts, ends = ([row for row in rows if row + step not in present] for step in (-1, 1))
    return ", ".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))


def file_name(subject: str, ending: str) -> str:
    """A download's name. The part that comes from the user is cut, so that it fits a file system in any script."""
    return f"{subject[:50]}{ending}"


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.01), 0.99):.0%}"


def headline(chrf: float | None, people_share: float) -> str:
    """What the overview, a quote and a delivery lead with."""
    quality = "Riffle cannot tell the quality" if chrf is None else f"The expected chrF++ is {chrf:.0f}"
    return f"{quality}, and {percent(people_share)} of the words are people's."


def size_in_bytes(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(1, count / 1e6):.0f} MB"
