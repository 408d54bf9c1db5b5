"""Find a sheet's header and which column holds what, from its first rows."""

import re
from dataclasses import dataclass, field

from ..errors import FormatError
from ..headings import BY_SIDE, ID, SIDES, STATUS, Heading, understand, words_of
from ..languages import SOURCE, TARGET
from ..options import ReadOptions

# A row's number and its cells. Rows with no text never get this far.
Row = tuple[int, list[str]]
SAMPLE_ROWS = 100
HEADER_WITHIN = 20
KEY = re.compile(r"[^\s\d]*\d\S*")
MARK = re.compile(r"(human|machine)(; check: .*)?", re.DOTALL)


@dataclass
class Layout:
    """`columns` maps a role to a column, counted from 0. `header_row` is 0 in a sheet without one."""

    columns: dict[str, int]
    header_row: int = 0
    header: list[str] = field(default_factory=list)
    # In a sheet with no header, the last row of a title.
    title_row: int = 0


def find_layout(sample: list[Row], options: ReadOptions) -> Layout:
    found = find_header(sample, options)
    if found is None:
        titles = _count_titles(sample) if options.header is None else 0
        return Layout(_without_header(sample[titles:], options), title_row=sample[titles - 1][0] if titles else 0)
    number, cells = found
    header = [cell.strip() for cell in cells]
    headings = _headings(header, options)
    named = _named_columns(header, max(len(cells) for _, cells in sample), options)
    _allow_indonesian(header, headings, [row for row in sample if row[0] > number], options)
    columns = dict(named)
    for role in dict.fromkeys(heading.role for heading in headings if heading.role and heading.role not in named):
        fitting = [i for i, heading in enumerate(headings) if heading.role == role and i not in named.values()]
        fitting.sort(key=lambda i: -headings[i].rank)
        if role in (SOURCE, TARGET) and len(fitting) > 1 and headings[fitting[0]].rank == headings[fitting[1]].rank:
            tied = f'both "{header[fitting[0]]}" and "{header[fitting[1]]}" could be the {role}'
            raise FormatError(f"{tied}. Choose with --{role}-column, or say --no-header.", number, "row")
        if fitting:
            columns[role] = fitting[0]
    unknown = [i for i, heading in enumerate(headings) if header[i] and not heading.role and i not in named.values()]
    if SOURCE not in columns and options.header and len(unknown) == 1:
        columns[SOURCE] = unknown.pop()
    if SOURCE not in columns:
        raise _not_found(SOURCE, options.source_lang, found)
    if TARGET not in columns and options.need_targets and unknown:
        raise _not_found(TARGET, options.target_lang, found)
    return Layout(columns, number, header)


def find_header(sample: list[Row], options: ReadOptions) -> Row | None:
    """The best of the first rows that name columns. Only titles may stand above it, unless it names both sides."""
    if options.header is False:
        return None
    names = [words_of(name) for name in (options.source_column, options.target_column) if name and len(name) > 1]
    best, best_score = None, 0
    below_titles, previous = True, 0
    for number, cells in sample[:HEADER_WITHIN]:
        filled = [cell.strip() for cell in cells if cell.strip()]
        roles = {heading.role for heading in _headings(filled, options)}
        chosen = sum(words_of(cell) in names for cell in filled) if names else 0
        sides = chosen + (SOURCE in roles) + (TARGET in roles)
        stands_out = len(filled) > 1 or not previous or number > previous + 1
        score = 0
        if (sides > 1 and len(filled) > 1) or chosen or (below_titles and stands_out and SOURCE in roles):
            score = 2 * sides + (len(filled) > 1)
        elif below_titles and len(filled) > 1 and (options.header or _looks_like_header(filled, options)):
            score = 3
        if score > best_score:
            best, best_score = (number, cells), score
        if not filled[0].startswith("#"):
            below_titles, previous = below_titles and len(filled) == 1, number
    return best or (sample[0] if options.header and sample else None)


def _headings(cells: list[str], options: ReadOptions) -> list[Heading]:
    return [understand(cell, options.source_lang, options.target_lang) for cell in cells]


def _looks_like_header(filled: list[str], options: ReadOptions) -> bool:
    headings = _headings(filled, options)
    return (
        all(heading.language for heading in headings)
        or any(heading.role for heading in headings)
        or any(len(words := words_of(cell)) <= 2 and words and words[0] in SIDES for cell in filled)
    )


def _allow_indonesian(header: list[str], headings: list[Heading], data: list[Row], options: ReadOptions) -> None:
    """`id` and `no` are also the tags of Indonesian and Norwegian, where no other column is in that language."""
    for index, name in enumerate(header):
        if headings[index].role == ID and len(name) == 2 and not _all_match(KEY, data, index):
            heading = understand(f"{name}-Latn", options.source_lang, options.target_lang)
            if heading.role and all(each.role != heading.role and each.role != ID for each in headings[index + 1 :]):
                others = [each for each in headings if each.role in (SOURCE, TARGET)]
                if others and all(each.rank > BY_SIDE and each.role != heading.role for each in others):
                    headings[index] = heading


def _count_titles(sample: list[Row]) -> int:
    """Lone cells are a title if an empty row or a # sets them apart from a table of full rows."""
    lone = [sum(bool(cell.strip()) for cell in cells) == 1 for _, cells in sample]
    count = lone.index(False) if False in lone else 0
    if not count or any(lone[count:]):
        return 0
    apart = sample[count][0] > sample[count - 1][0] + 1
    remarks = all(cells[0].startswith("#") for _, cells in sample[:count])
    return count if count <= HEADER_WITHIN and (apart or remarks) else 0


def _without_header(sample: list[Row], options: ReadOptions) -> dict[str, int]:
    width = max(len(cells) for _, cells in sample)
    columns = _named_columns([], width, options)
    free = sorted({i for _, cells in sample for i, cell in enumerate(cells) if cell.strip()} - set(columns.values()))
    if free and free[-1] > 1 and _all_match(MARK, sample, free[-1]):
        columns[STATUS] = free.pop()
    keys = [i for i in free if _all_match(KEY, sample, i)]
    if keys and (SOURCE in columns or len(keys) < len(free)):
        columns[ID] = keys[0]
        free = [i for i in free if i not in keys]
    if SOURCE not in columns:
        if not 0 < len(free) <= (1 if TARGET in columns else 2):
            raise FormatError(
                f"it has {len(free)} columns of text and no known header. Head them source and target, "
                "or choose with --source-column and --target-column."
            )
        columns[SOURCE] = free.pop(0)
    elif not options.need_targets:
        free = []
    if TARGET not in columns and len(free) == 1:
        columns[TARGET] = free[0]
    return columns


def _all_match(pattern: re.Pattern[str], rows: list[Row], index: int) -> bool:
    texts = [text for _, cells in rows if index < len(cells) and (text := cells[index].strip())]
    return bool(texts) and all(pattern.fullmatch(text) for text in texts)


def _named_columns(header: list[str], width: int, options: ReadOptions) -> dict[str, int]:
    named = {SOURCE: options.source_column, TARGET: options.target_column}
    columns = {role: _column(name.strip(), header, width, role) for role, name in named.items() if name}
    if len(set(columns.values())) < len(columns):
        raise FormatError("--source-column and --target-column name the same column. Change one of them.")
    return columns


def _column(name: str, header: list[str], width: int, role: str) -> int:
    for index, cell in enumerate(header):
        if cell and words_of(cell) == words_of(name):
            return index
    position = 0
    if re.fullmatch(r"[0-9]{1,4}", name):
        position = int(name)
    elif re.fullmatch(r"[A-Z]{1,2}|[a-z]", name):
        for letter in name.upper():
            position = position * 26 + ord(letter) - ord("A") + 1
    if not 0 < position <= width:
        choices = f"one of {_listed(header)}, or " if header else ""
        raise FormatError(f'there is no column "{name}". Give --{role}-column {choices}a number from 1 to {width}.')
    return position - 1


def _not_found(role: str, language: str | None, header: Row) -> FormatError:
    names = f"{role} or {language}" if language else role
    return FormatError(
        f"none of the columns {_listed(header[1])} is headed {names}. "
        f"Choose with --{role}-column, or say --no-header if this row is text to import.",
        header[0],
        "row",
    )


def _listed(header: list[str]) -> str:
    return ", ".join([f'"{name.strip()[:40]}"' for name in header if name.strip()][:20])
