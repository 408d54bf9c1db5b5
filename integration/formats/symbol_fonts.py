"""Fonts that draw symbols in the places of letters, such as Symbol, in which `m` shows as `µ`."""

# Office also writes these fonts' codes in the private use area, as U+F06D for 0x6D.
PRIVATE_USE = 0xF000


def _codes(rows: dict[int, str]) -> dict[int, str]:
    return {first + offset: character for first, row in rows.items() for offset, character in enumerate(row)}


# Adobe's Symbol encoding, less the parts from which tall brackets are built.
SYMBOL = _codes(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x61: "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
        0xBF: "↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    }
)
# The ticks, boxes, bullets, arrows and faces that have a common Unicode character.
WINGDINGS = _codes(
    {
        0x22: "✂",
        0x28: "☎",
        0x2A: "✉",
        0x4A: "☺😐☹",
        0x4E: "☠",
        0x6C: "●❍■□",
        0x71: "❑❒",
        0x75: "◆❖",
        0x81: "①②③④⑤⑥⑦⑧⑨⑩",
        0x8C: "❶❷❸❹❺❻❼❽❾❿",
        0x9F: "•",
        0xA7: "▪☐",
        0xAB: "★",
        0xD8: "➢",
        0xDF: "←→↑↓",
        0xE8: "➔",
        0xEF: "⇦⇨⇧⇩⬄",
        0xFB: "✗✓☒☑",
    }
)
FONTS = {"symbol": SYMBOL, "symbolmt": SYMBOL, "wingdings": WINGDINGS} | {
    name: {} for name in ("wingdings 2", "wingdings 3", "webdings", "mt extra", "marlett", "zapf dingbats")
}


def is_symbol_font(font: str | None) -> bool:
    return (font or "").casefold() in FONTS


def shown_as(character: str, font: str | None) -> str | None:
    """The Unicode character that the font draws for this one, or None if it draws a symbol that is not known."""
    code, codes = ord(character), FONTS.get((font or "").casefold())
    if PRIVATE_USE <= code <= PRIVATE_USE + 0xFF:
        code -= PRIVATE_USE
    elif codes is None or character.isspace():
        return character
    elif windows_code := character.encode("cp1252", "ignore"):
        code = windows_code[0]
    else:
        return character
    return " " if code == 0x20 else (codes or {}).get(code)
