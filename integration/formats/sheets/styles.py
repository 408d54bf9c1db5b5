"""What an XLSX cell's style changes about the text that the cell shows."""

import re
from dataclasses import dataclass, field

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

from ..symbol_fonts import is_symbol_font
from ..xml_files import Element
from .rich_text import Font, font_of

# East Asian dates, which openpyxl lacks.
DATE_FORMATS = dict.fromkeys((*range(27, 37), *range(50, 59)), "y/m/d")
PLAIN_NUMBER = re.compile(r"general|[@0#,. ]*", re.IGNORECASE)


@dataclass(frozen=True)
class Style:
    font: Font = field(default_factory=Font)
    symbols: bool = False
    date: bool = False
    number_format: str | None = None
    """Set if it adds something to a number, such as a percent sign or a unit."""


PLAIN = Style()


def read_styles(root: Element) -> dict[str, Style]:
    """By the number that cells refer to them with."""
    codes = {str(key): code for key, code in (BUILTIN_FORMATS | DATE_FORMATS).items()}
    codes |= {each.get("numFmtId"): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    fonts = {str(index): font_of(font) for index, font in enumerate(root.iterfind("{*}fonts/{*}font"))}
    styles = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code, font = codes.get(style.get("numFmtId"), ""), fonts.get(style.get("fontId"), Font())
        number_format = None if PLAIN_NUMBER.fullmatch(code) else code
        styles[str(index)] = Style(font, is_symbol_font(font.name), bool(code and is_date_format(code)), number_format)
    return styles
