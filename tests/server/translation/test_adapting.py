"""Carrying small differences over to a translation. The translations here are model-written."""

import pytest

from riffle.server.store.adapting import adapt


@pytest.mark.parametrize(
    ("language", "old", "target", "new", "wanted"),
    [
        ("de", "Open the file", "Datei öffnen", "Open the file...", "Datei öffnen..."),
        ("de", "Open the file.", "Datei öffnen.", "Open the File", "Datei öffnen"),
        ("de", "Open the file", "Datei öffnen", "open the file", "Datei öffnen"),
        ("de", "Open <b>%s</b> now", "<b>%s</b> öffnen", "OPEN <b>%s</b> NOW", "<b>%s</b> ÖFFNEN"),
        ("fr", "Open the file", "Ouvrir le fichier", "open the file:", "ouvrir le fichier\u00a0:"),
        ("fr", "file name:", "nom du fichier :", "File name", "Nom du fichier"),
        ("fr", "The car of Tom", "Tom, sa voiture", "the car of Tom", "Tom, sa voiture"),
        ("zh", "Delete 3 files", "删除3个文件", "Delete 12 files.", "删除12个文件。"),
        ("hi", "Saved", "सहेजा गया", "Saved.", "सहेजा गया।"),
        ("de", "Page 2 of 3", "Von 3 Seiten die 2", "Page 3 of 2", "Von 2 Seiten die 3"),
        ("de", "Needs 2.5.1", "Braucht 2.5.1", "Needs 3.0.12", "Braucht 3.0.12"),
        ("ru", "Delete 2 files", "Удалить 2 файла", "Delete 24 files", "Удалить 24 файла"),
        ("de", "Hello %s!", "Hallo %s!", "Hello {name}!", "Hallo {name}!"),
        ("de", "See <b>this</b>", "Sieh <b>das</b>", "See <i>this</i>", "Sieh <i>das</i>"),
        ("de", "Run `ls`", "`ls` ausführen", "Run `cp -r`", "`cp -r` ausführen"),
        ("de", "Go to https://a.example.", "Zu https://a.example.", "Go to https://b.example", "Zu https://b.example"),
    ],
)
def test_a_small_difference_is_carried_over(language, old, target, new, wanted):
    assert adapt(old, target, new, language) == wanted


@pytest.mark.parametrize(
    ("language", "old", "target", "new"),
    [
        ("de", "Open the file", "Datei öffnen", "Open the files"),
        ("ru", "Delete 2 files", "Удалить 2 файла", "Delete 5 files"),
        ("de", "Delete 1 sheep", "1 Schaf löschen", "Delete 2 sheep"),
        ("de", "Wait 2 days", "Zwei Tage warten", "Wait 3 days"),
        ("de", "At 3 pm", "Um 15 Uhr", "At 4 pm"),
        ("de", "Add 3 litres", "3 Liter zugeben", "Add 3.5 litres"),
        ("de", "Add 2.5 litres", "2,5 Liter zugeben", "Add 3.5 litres"),
        ("de", "From 2 to 2", "Von 2 bis 2", "From 2 to 3"),
        ("de", "Play MP3", "MP3 abspielen", "Play MP4"),
        ("de", "Show 3 files", "3 Dateien zeigen", "Show %d files"),
        ("de", "Copy %s to %d", "Nach %2$d: %1$s", "Copy %d to %s"),
        ("de", "You are here.", "Du bist hier.", "You are here?"),
        ("es", "Stop", "Para", "Stop!"),
        ("th", "Saved", "บันทึกแล้ว", "Saved."),
        ("de", "Number", "Nr.", "Number:"),
        ("de", "OPEN FILE", "DATEI ÖFFNEN", "Open file"),
        ("de", "it", "es", "IT"),
        ("de", "Contact us", "Schreib uns", "Contact US"),
        ("de", "Use make", "Nimm make", "Use Make"),
        ("tr", "cancel", "iptal", "Cancel"),
        ("de", "Two\nlines", "Zwei\nZeilen", "Two lines."),
    ],
)
def test_a_difference_that_is_in_doubt_is_not(language, old, target, new):
    assert adapt(old, target, new, language) is None
