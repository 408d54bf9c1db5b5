import pytest

from tests.selection.made_up import MadeUpModel, indices, run

LONG = "The committee will publish its report on housing early next spring."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "without words"),
        ("* * *", "without words"),
        ("🎉", "without words"),
        ("%s: %(count)d", "without words"),
        ('<a href="x">{name}</a>&nbsp;<br/>', "without words"),
        ("https://example.org/a?b=c", "only a URL"),
        ("(WWW.Example.org)", "only a URL"),
        ("help@example.org", "only a URL"),
        ("1,234.50 €", "only a number"),
        ("2024-05-01 12:30", "only a number"),
        ("٣٤٥", "only a number"),
        pytest.param("word " * 201, "too long", id="201 words"),
    ],
)
def test_junk_is_reported_and_never_reaches_the_model(text, reason):
    model = MadeUpModel()
    selection = run("token-entropy", ["Open the file", text], model=model)
    assert (indices(selection), selection.held_back, selection.considered) == ([0], {reason: [1]}, 1)
    assert model.asked["decode"] == {"Open the file"}


@pytest.mark.parametrize(
    "text",
    [
        "OK",
        "Loading…",
        "3D",
        "%d files,",
        "<b>Warning</b>",
        "<no name>",
        "See: https://example.org",
        "https://example.org/を参照",
        "はい。",
        "नमस्ते",
        pytest.param("word " * 200, id="200 words"),
    ],
)
def test_real_text_is_kept(text):
    assert indices(run("random", [text])) == [0]


def test_the_longest_segment_is_a_setting():
    assert run("random", ["a b c", "a b"], max_segment_words=2).held_back == {"too long": [0]}


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Save file", "save  File…", True),
        ("Page 1 of 20", "Page 7 of 300", True),
        ("ＡＢＣ test", "ABC test", True),
        (LONG, LONG.replace("spring", "autumn"), True),
        (LONG, LONG.replace("early ", ""), True),
        (LONG, LONG.replace("spring", "autumn").replace("housing", "schools"), False),
        ("Save the file", "Open the file", False),
        ("dog bites man", "man bites dog", False),
        ("文件已保存到文档目录中", "文件未保存到文档目录中", False),
        ("कम", "काम", False),
    ],
)
def test_near_duplicates(first, second, alike):
    for a, b in ((first, second), (second, first)):
        assert run("random", [a], labeled=[b]).held_back == (
            {"nearly the same as a translated segment": [0]} if alike else {}
        )
        assert list(run("random", [a, b]).held_back) == (["nearly the same as a pick"] if alike else [])


def test_the_next_in_the_ranking_takes_a_near_duplicates_place():
    selection = run("longest", ["Error on line 1", "Error on line 2", "Try again", "Stop"], count=2)
    assert (indices(selection), selection.held_back) == ([0, 2], {"nearly the same as a pick": [1]})


def test_a_setting_turns_it_all_off():
    pool = ["42", "https://example.org", "Save", "save", "word " * 300]
    selection = run("random", pool, labeled=["SAVE"], hold_back_junk=False)
    assert (len(selection.picks), selection.held_back) == (5, {})
