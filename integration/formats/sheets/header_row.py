"""Tell a sheet's header and titles from its text."""

from itertools import pairwise

from ..headings import BY_LANGUAGE, BY_SIDE, SIDES, Heading, understand, words_of
from ..languages import SOURCE, TARGET
from ..options import ReadOptions

# A row's number and its cells. Rows with no text never get this far.
Row = tuple[int, list[str]]
HEADER_WITHIN = 20
# How many rows a title of several cells may take, if no more than its place tells it from text.
TITLE_ROWS = 4


def find_header(sample: list[Row], options: ReadOptions) -> Row | None:
    """The best of the first rows that name columns. Below rows that could be text, it takes surer signs."""
    if options.header is False:
        return None
    names = [words_of(name) for name in (options.source_column, options.target_column) if name and len(name) > 1]
    best, best_score = None, (0, 0)
    below_titles, previous = True, 0
    for index, (number, cells) in enumerate(sample[:HEADER_WITHIN]):
        filled = _filled(cells)
        headings = headings_of(filled, options)
        roles = {heading.role for heading in headings if heading.role}
        chosen = sum(words_of(cell) in names for cell in filled) if names else 0
        sides = chosen + (SOURCE in roles) + (TARGET in roles)
        apart = number > previous + 1
        stands_out = len(filled) > 1 or not previous or apart
        sure = _is_surely_header(headings, apart, index)
        score = 0
        if (sides > 1 and len(filled) > 1) or chosen or sure or (below_titles and stands_out and SOURCE in roles):
            score = 2 * sides + (len(filled) > 1)
        elif below_titles and len(filled) > 1 and (options.header or _looks_like_header(filled, headings)):
            score = 3
        # A title may name languages too, as "English | German" does above an empty row and "ID | Text".
        overrules = sure and apart and index <= TITLE_ROWS and len(roles) >= best_score[1]
        if score and ((score, len(roles)) > best_score or (overrules and best and _filled(best[1]) != filled)):
            best, best_score = (number, cells), (score, len(roles))
        if not filled[0].startswith("#"):
            below_titles, previous = below_titles and len(filled) == 1, number
    return best or (sample[0] if options.header and sample else None)


def count_titles(sample: list[Row]) -> int:
    """In a sheet with no header, the first rows are a title if they stand apart from a table of another width."""
    widths = [len(_filled(cells)) for _, cells in sample]
    gaps = [index for index, (above, row) in enumerate(pairwise(sample), 1) if row[0] > above[0] + 1]
    lone = next((index for index, width in enumerate(widths) if width > 1), 0)
    remarks = all(cells[0].startswith("#") for _, cells in sample[:lone])
    if 0 < lone <= HEADER_WITHIN and 1 not in widths[lone:] and (lone in gaps or remarks):
        return lone
    if len(gaps) == 1 and gaps[0] <= min(TITLE_ROWS, len(sample) // 3):
        above, below = set(widths[: gaps[0]]), set(widths[gaps[0] :])
        if len(below) == 1 and not above & below:
            return gaps[0]
    return 0


def headings_of(cells: list[str], options: ReadOptions) -> list[Heading]:
    return [understand(cell, options.source_lang, options.target_lang) for cell in cells]


def _filled(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _is_surely_header(headings: list[Heading], apart: bool, index: int) -> bool:
    """One cell names the source, where a row of a glossary such as "English | Englisch" would have two."""
    ranks = [heading.rank for heading in headings if heading.role == SOURCE]
    if len(ranks) != 1:
        return False
    if len({heading.role for heading in headings if heading.role}) > 1:
        return True
    by_language = ranks[0] >= BY_LANGUAGE and len(headings) > 1
    return index <= TITLE_ROWS and (by_language or (apart and ranks[0] >= BY_SIDE))


def _looks_like_header(filled: list[str], headings: list[Heading]) -> bool:
    return (
        all(heading.language for heading in headings)
        or any(heading.role for heading in headings)
        or any(len(words := words_of(cell)) <= 2 and words and words[0] in SIDES for cell in filled)
    )
