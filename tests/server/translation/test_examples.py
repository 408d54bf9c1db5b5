from riffle.server.translation import examples
from riffle.server.translation.examples import covering


def sources_of(lead, source, **how):
    return [each for each, _ in covering(lead.shop.db, lead.shop.project, [source], **how)[0]]


def test_a_rare_word_is_covered_beside_a_phrase_that_many_nearer_sources_share(lead):
    alike = [f"Could not open the {first}{second} file" for first in "abcdefghij" for second in "klmnopqrst"]
    rare = "A shader is needed here, as it always is for a new material"
    lead.pairs("memory", *((source, "x") for source in [*alike, rare, "Nothing shared"]))
    found = sources_of(lead, "Could not open the shader file")
    assert len(set(found)) == examples.EXAMPLES
    assert found[0] in alike
    assert set(found) - set(alike) == {rare}


def test_a_source_with_nothing_in_common_has_no_examples(lead):
    assert sources_of(lead, "Open") == []
    lead.pairs("memory", ("Close", "x"), ("Open " + "word " * 300, "x"))
    assert [sources_of(lead, source) for source in ("Open", "", "…")] == [[], [], []]


def test_what_is_left_out_does_not_use_up_the_places(lead):
    lead.pairs("memory", *((source, "x") for source in ("Open 2 files", "open 3 files.", "Open files", "Save files")))
    lead.pairs("test", ("Open files", "x"))
    assert sources_of(lead, "Open 2 files", count=1) == ["Open 2 files"]
    assert sources_of(lead, "Open 2 files", count=1, without_own=True) == ["Save files"]
