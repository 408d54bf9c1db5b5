import random
from collections import Counter

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.integration.formats.word_files import (
    EQUATION,
    FLOATING,
    NAMESPACES,
    NOTE,
    PICTURE,
    control,
    field,
    find,
    link,
    names,
    p,
    run,
    symbol,
    write_docx,
)

seeded = settings(
    max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
WORDS = ["Go on. ", "Stop", " it.", "Ann", " ", "7", "2.5", ", ", "é字", "&lt;x1/>"]
LOOKS = ["", "", "<w:b/>", '<w:sz w:val="40"/>', '<w:vertAlign w:val="superscript"/>', '<w:spacing w:val="5"/>']
THINGS = [EQUATION, FLOATING, NOTE, PICTURE, symbol("Webdings", "F061"), field("PAGE", run("3"))]
THINGS += ["<w:r><w:tab/></w:r>", "<w:r><w:br/></w:r>", '<w:bookmarkStart w:id="1"/>']
runs = st.builds(run, st.sampled_from(WORDS), st.sampled_from(LOOKS))
contents = st.recursive(
    st.lists(runs | runs.map(str) | st.sampled_from(THINGS), min_size=1, max_size=6).map("".join),
    lambda inner: st.lists(
        inner | inner.map(link) | inner.map(control) | inner.map(lambda result: field("REF a", result)), min_size=1
    ).map("".join),
    max_leaves=5,
)


def atoms(path):
    """Each character and object in order, with its formatting and the links and controls around it."""
    found = []
    for node in find(path, "//w:r/*[not(self::w:rPr)] | //m:oMath | //w:bookmarkStart"):
        look = names(node.xpath("../w:rPr/*[not(self::w:lang)]", namespaces=NAMESPACES))
        around = names(node.xpath("ancestor::w:hyperlink | ancestor::w:sdt", namespaces=NAMESPACES))
        shown = node.text if names([node]) == ["t"] else [(node.tag, *node.attrib.values())]
        found += [(each, *look, *around) for each in shown]
    return found


@seeded
@given(contents, st.booleans())
@example(link(control(run("Go on. ")) + link(run("Go on. ") + EQUATION)), False)
def test_each_source_as_its_own_translation_gives_the_same_document(tmp_path, read, delivered, content, split):
    path = write_docx(tmp_path, p(content))
    sources = [unit.source for unit in read(path, split_sentences=split)]
    out, report = delivered(path, {source: source for source in sources}, split_sentences=split)
    assert (atoms(out), report.problems) == (atoms(path), [])


@seeded
@given(contents, st.booleans(), st.integers(0, 9))
def test_no_translation_loses_an_object_or_breaks_a_field(tmp_path, read, delivered, content, split, seed):
    path, rng = write_docx(tmp_path, p(content)), random.Random(seed)
    translations = {}
    for unit in read(path, split_sentences=split):
        words = unit.source.replace("<", " <").replace(">", "> ").split()
        translations[unit.source] = " ".join(["Ω", *rng.sample(words, rng.randint(0, len(words)))])
    out, _ = delivered(path, translations, split_sentences=split)
    objects = "//w:drawing | //m:oMath | //w:sym | //w:footnoteReference | //w:r/w:tab | //w:br | //w:bookmarkStart"
    assert Counter(names(find(out, objects))) == Counter(names(find(path, objects)))
    assert "".join(find(out, "//w:t/text()")).count("Ω") == len(read(path, split_sentences=split))
    for kind in ("//w:hyperlink", "//w:sdt", "//w:instrText"):
        assert len(find(out, kind)) >= len(find(path, kind))
    depth = 0
    for mark in find(out, "//w:fldChar/@w:fldCharType"):
        depth += {"begin": 1, "end": -1}.get(mark, 0)
        assert depth >= (mark != "end")
    assert depth == 0
