"""Characters that a translator cannot see, and so cannot be relied on to keep."""

import re

# Control characters other than tabs and line breaks, and the private-use area, whose meaning depends on a font.
INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff]")


def invisible_problem(source: str) -> str | None:
    """The `Unit.problem` of a source that holds such characters."""
    if source.isprintable() or not (found := INVISIBLE.findall(source)):
        return None
    names = ", ".join(f"U+{ord(character):04X}" for character in sorted(set(found))[:5])
    return f"the source has characters that cannot be shown ({names})"
