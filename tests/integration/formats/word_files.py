"""Small Word documents written from XML, and ways to look into them."""

import zipfile

from lxml import etree

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": f"{OFFICE}/math",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
}
EQUATION = "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"
PICTURE = "<w:r><w:drawing><wp:inline/></w:drawing></w:r>"
FLOATING = "<w:r><w:drawing><wp:anchor/></w:drawing></w:r>"
NOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(content)}</w:p>"


def table(*rows, properties=""):
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid/>{''.join(rows)}</w:tbl>"


def row(content, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr><w:tc>{content}</w:tc></w:tr>"


def field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def link(content):
    return f'<w:hyperlink w:anchor="top">{content}</w:hyperlink>'


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def write_docx(folder, body, **parts):
    """`parts` gives the content of `styles`, `footer` or `footnotes`."""
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml."
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'

    def relationships(targets):
        each = (
            f'<Relationship Id="{name}" Type="{OFFICE}/relationships/{name}" Target="{target}.xml"/>'
            for name, target in targets
        )
        return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(each)}</Relationships>'

    with zipfile.ZipFile(folder / "a.docx", "w") as archive:
        for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            root, suffix = "ftr" if name == "footer" else name, ".main" if name == "document" else ""
            archive.writestr(f"word/{name}.xml", f"<w:{root} {declared}>{content}</w:{root}>")
            types += f'<Override PartName="/word/{name}.xml" ContentType="{kind}{name}{suffix}+xml"/>'
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{PACKAGE}/content-types">{types}</Types>')
        archive.writestr("_rels/.rels", relationships([("officeDocument", "word/document")]))
        archive.writestr("word/_rels/document.xml.rels", relationships((name, name) for name in parts))
    return folder / "a.docx"


def find(path, xpath, part="document"):
    with zipfile.ZipFile(path) as archive:
        return etree.fromstring(archive.read(f"word/{part}.xml")).xpath(xpath, namespaces=NAMESPACES)


def names(elements):
    return [etree.QName(element).localname for element in elements]


def texts(path):
    """Each paragraph's text, with the name of each object in brackets."""
    shown = ".//w:t | .//w:sym | .//m:oMath | .//w:drawing | .//w:footnoteReference | .//w:instrText"
    return [
        "".join(
            each.text if names([each]) == ["t"] else f"[{names([each])[0]}]"
            for each in paragraph.xpath(shown, namespaces=NAMESPACES)
        )
        for paragraph in find(path, "//w:p")
    ]
