"""A folder with an app's messages: which files are read, where they are delivered, and what comes back."""

import json
import shutil

import pytest

from riffle.integration.formats import FormatError, ReadOptions
from riffle.server.actions import documents, imports
from riffle.server.actions.adding.message_files import Paths
from riffle.server.store import projects
from riffle.training.models.spec import ModelSpec
from tests.support.leads import Lead

ANDROID = '<resources>\n    <string name="a">{}</string>\n</resources>\n'.format


class AppLead(Lead):
    def messages(self, name, **texts):
        return self.write(name, text=json.dumps(texts, indent=2))

    def in_place(self, name="de.json"):
        self.last = self.deliver_all(self.folder)
        return json.loads((self.folder / name).read_text("utf-8"))

    def for_sale(self):
        return sorted(row["source"] for row in self.order())


@pytest.fixture
def app(desk):
    """Its model translates everything as "Entwurf"."""
    lead = AppLead(desk(dev_sentences=0, round_sentences=100, hold_back_junk=True, use_studio=False))
    lead.folder = lead.folder.with_name("app")
    return lead


@pytest.mark.parametrize(
    ("language", "target", "names"),
    [
        ("de", "res/values-de/strings.xml", ["res/values/strings.xml", "res/values-night/strings.xml"]),
        ("pt-BR", "values-pt-rBR-v21/a.xml", ["values-v21/a.xml", "values-pt-rPT-v21/a.xml"]),
        ("sr-Latn", "values-b+sr+Latn/a.xml", ["values/a.xml", "values-sr/a.xml"]),
        ("he", "values-iw/a.xml", ["values/a.xml"]),
        ("zh-Hans", "values-zh-rCN/a.xml", ["values/a.xml", "values-zh-rTW/a.xml", "values-zh-rCN/a.xml"]),
        ("de", "App/de.lproj/a.strings", ["App/Base.lproj/a.strings"]),
        ("zh-Hans", "zh-Hans.lproj/a.strings", ["en.lproj/a.strings"]),
        ("pt-BR", "io/en/app/a_pt_BR.properties", ["io/en/app/a.properties"]),
        ("de", "l10n/app_de.arb", ["l10n/app_en.arb"]),
        ("de", "de.json", ["en.json", "de-CH.json"]),
        ("de", "de-DE.json", ["en-US.json", "de-DE.json"]),
        ("en-GB", "en-GB.json", ["en.json"]),
        ("pt-BR", "_locales/pt_BR/messages.json", ["_locales/en/messages.json"]),
        ("de", "locales/de/sign-in.json", ["locales/en/sign-in.json"]),
        ("de", "de/devise.de.yml", ["en/devise.en.yml"]),
        ("de", "package.nls.de.json", ["package.nls.json", "package.nls.fr.json"]),
        ("de", None, ["texts.json"]),
    ],
)
def test_each_format_has_its_own_place_for_a_language(language, target, names):
    assert Paths(names, ReadOptions(source_lang="en", target_lang=language)).target_name(names[0]) == target


def test_a_folder_gives_its_messages_and_their_translations_and_says_why_the_rest_is_left_out(app):
    files = {
        "res/values/strings.xml": ANDROID("The dog"),
        "res/values-de/strings.xml": ANDROID("Der Hund"),
        "res/values-fr/strings.xml": ANDROID("Le chien"),
        "res/values/colors.xml": '<resources><color name="a">#fff</color></resources>',
        "res/layout/messages.xml": "<LinearLayout/>",
        "en.lproj/a.strings": '"a" = "The cat";',
        "src/messages.properties": "a=The hen",
        "src/messages_en.properties": "",
        "src/db.properties": "url=jdbc:h2:mem\nuser=sa",
        "package.json": '{"name": "App"}',
        "build.yml": "steps:\n  - run: make test\n",
        "settings.json": "{ // broken\n}",
        "en/posts.json": '[{"a": "The cow"}]',
    }
    for name, text in files.items():
        app.write(name, text=text)
    report = app.add()
    assert [(file.path, file.translations_from) for file in report.files] == [
        *[("en.lproj/a.strings", None), ("res/values/strings.xml", "res/values-de/strings.xml")],
        ("src/messages.properties", None),
    ]
    reasons = {file.path: file.reason for file in report.files_left_out}
    assert len(reasons) == 9 and sum(reason.startswith("not a message file: ") for reason in reasons.values()) == 8
    assert "in fr" in reasons["res/values-fr/strings.xml"] and "line 1, the JSON is broken" in reasons["settings.json"]
    assert app.buy({"The cat": "Die Katze", "The hen": "Die Henne"}) == ["The cat", "The hen"]
    assert {file.out: (app.out / file.out).read_text() for file in app.deliver_all().files} == {
        "de.lproj/a.strings": '"a" = "Die Katze";',
        "res/values-de/strings.xml": ANDROID("Der Hund"),
        "src/messages_de.properties": "a=Die Henne",
    }
    assert app.add().already_imported


def test_a_broken_target_file_is_named_and_nothing_is_stored(app):
    app.write("values/strings.xml", text=ANDROID("The dog"))
    app.write("values-de/strings.xml", text=ANDROID("Hund & Katze"))
    with pytest.raises(FormatError, match=r"values-de/strings\.xml, line 2: the XML is broken"):
        app.add()
    assert app.for_sale() == []


def test_the_models_text_does_not_come_back_as_peoples_work_unless_somebody_has_edited_it(app):
    app.messages("en.json", a="The dog", b="The cat", c="The hen", d="The cow")
    app.messages("de.json", a="Der Hund", old="Alt")
    app.add()
    assert app.in_place() == {"a": "Der Hund", "b": "Entwurf", "c": "Entwurf", "d": "Entwurf", "old": "Alt"}
    assert app.last.files[0].kept_as is None
    app.messages("en.json", a="The dog", b="The cat", c="The big hen", renamed="The cow")
    app.messages("de.json", a="Der Hund", b="Die Katze", c="Entwurf", renamed="Entwurf")
    assert "2 translations that Riffle delivered" in app.add().warnings[0]
    assert app.shop.labeled() == {"The dog": "Der Hund", "The cat": "Die Katze"}
    assert app.buy({"The big hen": "Die große Henne", "The cow": "Die Kuh"}) == ["The big hen", "The cow"]
    assert list(app.in_place().values()) == ["Der Hund", "Die Katze", "Die große Henne", "Die Kuh"]
    assert app.add().finished == 4


def test_a_translation_whose_source_has_changed_is_unfinished_until_somebody_confirms_it(app):
    app.messages("en.json", a="Keep the file")
    app.messages("de.json", a="Datei behalten")
    app.add()
    app.messages("en.json", a="Keep this file")
    assert "whose source has changed" in app.add().warnings[0]
    app.messages("en.json", a="Keep this file", b="7")
    assert app.add().unfinished == 1
    assert (app.in_place()["a"], app.last.to_check) == ("Datei behalten", 1)
    assert app.buy({"Keep this file": "Datei behalten"}) == ["Keep this file"]
    assert app.deliver_all(app.folder).to_check == 0
    assert app.add().finished == 1


def test_an_add_that_does_not_see_the_target_file_keeps_its_translations(app):
    app.messages("en/a.json", a="The dog")
    app.messages("de/a.json", a="Der Hund")
    assert app.add(include=["en"]).finished == 1
    for number, how in enumerate(
        [{"exclude": ["de"]}, {"path": app.folder / "en"}, {"path": app.folder / "en/a.json", "replace": True}]
    ):
        app.messages("en/a.json", a="The dog", b=str(number))
        assert app.add(**how).finished == 1
        assert [file.out for file in app.deliver_all().files] == ["de/a.json"]
    shutil.rmtree(app.shop.workspace.folder("imports"))
    assert app.add().restored_copies == ["en/a.json"]
    assert app.in_place("de/a.json")["a"] == "Der Hund"


def test_a_single_file_takes_its_target_as_a_second_file(app):
    source, target = app.messages("en.json", a="The dog"), app.messages("de.json", a="Der Hund")
    assert "de.json are not read" in app.add(source, dry_run=True).warnings[0]
    assert app.add(source, target_path=target).finished == 1
    assert ([file.out for file in app.deliver_all().files], app.for_sale()) == (["de.json"], [])


def test_siblings_deliver_a_file_each_and_share_a_string_catalog(app):
    shop = app.shop
    spec = ModelSpec("none", "en", "ru")
    russian = projects.add(shop.db, "shop-ru", spec, "MIT", dict(shop.project.overrides), None)
    app.messages("en.json", a_one="One dog", a_other="Some dogs")
    app.write("a.xcstrings", text='{"sourceLanguage": "en", "strings": {"The cat": {}}}')
    imports.add(shop.workspace, shop.project, app.folder, siblings=[russian])
    documents.deliver_all(shop.loop, [shop.project, russian], app.folder)
    read = {path.name: json.loads(path.read_text("utf-8")) for path in app.folder.glob("*[ns]")}
    assert (list(read["de.json"]), len(read["ru.json"])) == (["a_one", "a_other"], 4)
    machine = {"stringUnit": {"state": "needs_review", "value": "Entwurf"}}
    assert read["a.xcstrings"]["strings"]["The cat"]["localizations"] == {"de": machine, "ru": machine}
    report = app.add()
    assert (report.finished, report.unfinished) == (0, 0)


def test_an_extensions_descriptions_and_placeholders_do_not_make_it_a_file_of_settings(app):
    message = {"message": "Hello $USER$", "description": "A greeting", "placeholders": {"user": {"content": "$1"}}}
    app.messages("_locales/en/messages.json", hello=message)
    app.add()
    assert app.buy({"Hello $USER$": "Hallo $USER$"}) == ["Hello $USER$"]
    assert app.in_place("_locales/de/messages.json") == {"hello": message | {"message": "Hallo $USER$"}}
    assert app.add().finished == 1


def test_an_add_names_the_files_that_it_took_for_messages_by_their_values_alone(app):
    app.write("test/fixtures/users.yml", text="first:\n  name: Some Name\n")
    app.write("values/donottranslate.xml", text=ANDROID("The key"))
    app.messages("en.json", a="The dog")
    report = app.add()
    assert "names a language: test/fixtures/users.yml. A delivery" in report.warnings[0]
    assert [file.path for file in report.files_left_out] == ["values/donottranslate.xml"]
    app.messages("en.json", a="The cat")
    assert app.add().warnings == []
