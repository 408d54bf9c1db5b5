"""The formatting that a run or paragraph has once its styles are applied."""

from ..xml_files import Element, name_of
from .properties import OFF, W

Formatting = dict[str, str]
"""Each property's value: "1" for a switch that is on, and "" for one that is off."""

# Text in a complex script, such as Arabic or Thai, takes these from properties of its own.
COMPLEX_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}
# Set by both the paragraph's style and the run's, these cancel out (ECMA-376, 17.7.3).
TOGGLES = ("b", "bCs", "i", "iCs", "caps", "smallCaps", "strike", "vanish")
VALUE_ATTRIBUTES = {"rFonts": ("asciiTheme", "ascii", "hAnsi"), "shd": ("fill",)}
PLAIN = (*OFF, "auto", "000000", "baseline", "nil")


class Styles:
    def __init__(self, root: Element | None) -> None:
        self.root = root
        styles = [] if root is None else root.findall(W + "style")
        self._styles = {style.get(W + "styleId"): style for style in styles}
        self._default_style = next((style.get(W + "styleId") for style in styles if _is_default(style)), None)
        self._defaults = {
            kind: _values(None if root is None else root.find(f"{W}docDefaults/{W}{kind}Default/{W}{kind}"))
            for kind in ("rPr", "pPr")
        }
        self._resolved: dict[tuple[str | None, str], Formatting] = {}

    def of_run(self, paragraph: Element, properties: Element | None) -> Formatting:
        direct = _values(properties)
        outer = self._of_style(self._style_of(paragraph), "rPr")
        inner = self._of_style(direct.get("rStyle"), "rPr")
        cancelled = {name: "" for name in TOGGLES if outer.get(name) and inner.get(name)}
        return self._defaults["rPr"] | outer | inner | cancelled | direct

    def of_paragraph(self, paragraph: Element) -> Formatting:
        inherited = self._defaults["pPr"] | self._of_style(self._style_of(paragraph), "pPr")
        return inherited | _values(paragraph.find(W + "pPr"))

    def _style_of(self, paragraph: Element) -> str | None:
        return _values(paragraph.find(W + "pPr")).get("pStyle", self._default_style)

    def _of_style(self, name: str | None, kind: str) -> Formatting:
        if (name, kind) not in self._resolved:
            values, seen, current = {}, set(), name
            while current is not None and current in self._styles and current not in seen:
                seen.add(current)
                style = self._styles[current]
                values = _values(style.find(W + kind)) | values
                current = None if (base := style.find(W + "basedOn")) is None else base.get(W + "val")
            self._resolved[name, kind] = values
        return self._resolved[name, kind]


def as_shown(formatting: Formatting) -> Formatting:
    """With the bold, italic and size that a reader sees, whichever of the twin properties they come from."""
    if formatting.get("rtl") or formatting.get("cs"):
        return formatting | {name: formatting.get(twin, "") for name, twin in COMPLEX_TWINS.items()}
    return formatting


def _is_default(style: Element) -> bool:
    return style.get(W + "type") == "paragraph" and style.get(W + "default", "0") not in OFF


def _values(properties: Element | None) -> Formatting:
    values = {}
    for element in () if properties is None else properties:
        name = name_of(element)
        found = (element.get(W + attribute) for attribute in VALUE_ATTRIBUTES.get(name, ("val",)))
        value = next(filter(None, found), None if name in VALUE_ATTRIBUTES else "1")
        if value is not None:
            values[name] = "" if value in PLAIN else "1" if value in ("true", "on") else value
    return values
