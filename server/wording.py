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
