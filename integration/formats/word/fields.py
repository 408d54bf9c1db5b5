"""Fields. One whose words need translating contains them, as a link does. Any other is one object."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .pieces import Container, Kind, Piece, has_words, text_of
from .properties import W

# Word writes these anew, so a translation of what they show would not last.
COMPUTED = frozenset(
    {"PAGE", "PAGEREF", "NUMPAGES", "SECTIONPAGES", "SEQ", "NOTEREF", "MERGEFIELD", "FILENAME"}
    | {"DATE", "TIME", "CREATEDATE", "SAVEDATE", "PRINTDATE"}
)
# Entries for an index or a table of contents, and the like.
INVISIBLE = frozenset({"XE", "TC", "TA", "RD", "SET"})


def is_computed(instruction: str, result: Sequence[Piece]) -> bool:
    return _name(instruction) in COMPUTED or not has_words(result)


def as_object(whole: Piece, instruction: str, result: Sequence[Piece]) -> Piece:
    name, shown = _name(instruction), text_of(result).strip()
    description = f"the field {name}" + (f", which shows {shown}" if shown else "")
    return replace(whole, kind=Kind.MARKER if name in INVISIBLE else Kind.OBJECT, description=description)


def with_fields(pieces: Iterable[Piece]) -> list[Piece]:
    """Gather each field that begins and ends here. The marks of one that spans paragraphs stay as markers."""
    found: list[Piece] = []
    starts: list[int] = []
    for piece in pieces:
        found.append(piece)
        if _mark(piece) == "begin":
            starts.append(len(found) - 1)
        elif _mark(piece) == "end" and starts and found[start := starts.pop()].containers == piece.containers:
            found[start:] = _field(found[start:])
    return found


def _field(parts: list[Piece]) -> list[Piece]:
    split = next((index for index, part in enumerate(parts, 1) if _mark(part) == "separate"), len(parts) - 1)
    opening, result, outer = parts[:split], parts[split:-1], parts[0].containers
    nodes = [part.node for part in opening if part.node is not None]
    instruction = "".join(node.text or "" for node in nodes if node.tag == W + "instrText")
    if is_computed(instruction, result):
        return [as_object(Piece(Kind.OBJECT, containers=outer, parts=parts), instruction, result)]
    field = Container(None, opening, parts[-1:])
    return [replace(part, containers=(*outer, field, *part.containers[len(outer) :])) for part in result]


def _mark(piece: Piece) -> str | None:
    return None if piece.node is None else piece.node.get(W + "fldCharType")


def _name(instruction: str) -> str:
    return next(iter(instruction.upper().split()), "")
