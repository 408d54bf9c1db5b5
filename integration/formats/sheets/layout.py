"""Find which of a sheet's columns holds what, from its first rows."""

import re
from dataclasses import dataclass, field

from ..errors import FormatError
from ..headings import BY_SIDE, ID, STATUS, Heading, understand, words_of
from ..languages import SOURCE, TARGET
from ..options import ReadOptions
from ..statuses import MARK
from .header_row import Row, count_titles, find_header, headings_of

SAMPLE_ROWS = 100
KEY = re.compile(r"[^\s\d]*\d\S*")
# The role and the heading of the status column that a delivery adds.
MARKS, MARKS_HEADING = "marks", "translation_status"


@dataclass
class Layout:
    """`columns` maps a role to a column, counted from 0. `header_row` is 0 in a sheet without one."""

    columns: dict[str, int]
    header_row: int = 0
    header: list[str] = field(default_factory=list)
    # In a sheet with no header, the last row of a title.
    title_row: int = 0

    def mark_column(self, cells: list[str]) -> int | None:
        """With no header, only its text shows a delivery's mark, and only the rows that it changed have one."""
        last = len(cells) - 1
        return last if last > max(1, *self.columns.values()) and MARK.fullmatch(cells[last].strip()) else None


def find_layout(sample: list[Row], options: ReadOptions) -> Layout:
    found = find_header(sample, options)
    if found is None:
        titles = count_titles(sample) if options.header is None else 0
        return Layout(_without_header(sample[titles:], options), title_row=sample[titles - 1][0] if titles else 0)
    number, cells = found
    header = [cell.strip() for cell in cells]
    headings = headings_of(header, options)
    named = _named_columns(header, max(len(cells) for _, cells in sample), options)
    _allow_indonesian(header, headings, [row for row in sample if row[0] > number], options)
    for index, name in enumerate(header):
        if headings[index].role == STATUS and words_of(name) == words_of(MARKS_HEADING):
            headings[index] = Heading(MARKS)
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


def _allow_indonesian(header: list[str], headings: list[Heading], data: list[Row], options: ReadOptions) -> None:
    """`id` and `no` are also the tags of Indonesian and Norwegian, where no other column is in that language."""
    for index, name in enumerate(header):
        if headings[index].role == ID and len(name) == 2 and not _all_match(KEY, data, index):
            heading = understand(f"{name}-Latn", options.source_lang, options.target_lang)
            if heading.role and all(each.role != heading.role and each.role != ID for each in headings[index + 1 :]):
                others = [each for each in headings if each.role in (SOURCE, TARGET)]
                if others and all(each.rank > BY_SIDE and each.role != heading.role for each in others):
                    headings[index] = heading


def _without_header(sample: list[Row], options: ReadOptions) -> dict[str, int]:
    width = max(len(cells) for _, cells in sample)
    columns = _named_columns([], width, options)
    free = sorted({i for _, cells in sample for i, cell in enumerate(cells) if cell.strip()} - set(columns.values()))
    if free and free[-1] > 1 and _all_match(MARK, sample, free[-1]):
        free.pop()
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
