import pytest

from riffle.training.sweep.collapse import collapse_of

PAIRS = [
    ("The file cannot be opened.", "Die Datei kann nicht geöffnet werden."),
    ("Wash your hands often.", "Часто мойте руки с мылом и тёплой водой, особенно перед едой и после улицы."),
    ("Where is the station?", "请问火车站在哪里？从这里走过去要多长时间？"),
    ("I am at home.", "நான் இன்று முழுவதும் வீட்டில் இருக்கிறேன்."),
]


def test_translations_in_any_script_are_sound_even_when_they_are_wrong():
    for _, output in PAIRS:
        assert collapse_of([output] * 4, PAIRS) is None


@pytest.mark.parametrize(
    ("outputs", "fault"),
    [
        (["", " ", ".", "Datei"], "3 are empty"),
        (["die Datei " * 8, "и " * 20, "的" * 30, "Die Datei " + "kann nicht " * 9], "4 loop"),
        ([source.lower() for source, _ in PAIRS], "4 copy the source"),
        (["", "die " * 20, "Datei", "Ordner"], "1 are empty, 1 loop"),
    ],
)
def test_collapse_is_named(outputs, fault):
    assert fault in collapse_of(outputs, PAIRS)


def test_one_bad_output_is_no_collapse():
    assert collapse_of(["", *(target for _, target in PAIRS[1:])], PAIRS) is None


def test_what_the_references_also_do_is_no_fault():
    pairs = [("Godot", "Godot"), ("...", "…"), ("ha " * 20, "ja " * 20)]
    assert collapse_of([target for _, target in pairs], pairs) is None
