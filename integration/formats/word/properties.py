"""The properties of runs, paragraphs, tables and sections, which the schema allows in one order only."""

from docx.oxml import OxmlElement

from ..xml_files import Element, name_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OFF = ("0", "false", "off", "none")
# Each list runs at least to the last property that a delivery sets.
ORDER = {
    "rPr": "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof snapToGrid "
    "vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em "
    "lang",
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs "
    "suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi",
    "tblPr": "tblStyle tblpPr tblOverlap bidiVisual",
    "sectPr": "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType "
    "pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi",
}
RANKS = {parent: {W + name: rank for rank, name in enumerate(names.split())} for parent, names in ORDER.items()}


def tags(names: str) -> frozenset[str]:
    return frozenset(W + name for name in names.split())


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get(W + "val") not in OFF


def set_property(properties: Element, name: str, **attributes: str) -> Element:
    """Add the property in its place if it is missing, and set the given attributes."""
    element = properties.find(W + name)
    if element is None:
        ranks, element = RANKS[name_of(properties)], OxmlElement(f"w:{name}")
        earlier = [
            index for index, each in enumerate(properties, 1) if ranks.get(each.tag, len(ranks)) < ranks[W + name]
        ]
        properties.insert(max(earlier, default=0), element)
    for key, value in attributes.items():
        element.set(W + key, value)
    return element


def remove_property(properties: Element, name: str) -> None:
    for element in properties.findall(W + name):
        properties.remove(element)
