"""A reviewer's verdict reaches the translator and stands, and nobody is paid for checking themselves."""

import pytest

from riffle.integration.studio.records import Answer
from riffle.server.loop.channels import studio_texts
from riffle.server.loop.work import answers, feedback
from riffle.server.reports.translations import list_translations
from riffle.server.store import invariants, tasks
from tests.support.desk import Desk
from tests.support.projects import german


@pytest.fixture
def answered(tmp_path):
    """answered(**settings) gives a project, and its one task, which ana has done."""
    shops = []

    def start(**settings):
        shop = Desk(tmp_path, rate_per_word=1, review_rate_per_word=1, **settings).stock(["open the file"]).start()
        shop.answer(task := shop.open()[0])
        shops.append(shop)
        return shop, task

    yield start
    assert invariants.breaches(shops[0].db) == []


def shown(shop, task):
    return studio_texts.outgoing(shop.db, shop.project, [tasks.fresh(shop.db, task)])[0]


def test_returned_work_has_the_reviewers_edits_and_latest_comment_and_is_for_its_author(answered):
    shop, _ = answered(review_share=1)
    [review] = shop.open("review")
    shop.answer(review, "ist die Akte", who="rev", kind="returned", comment="Akte.")
    shop.answer(review, "ist die Akte", who="rev", kind="returned", comment="We say Akte.")
    [redo] = [shown(shop, task) for task in shop.open()]
    assert (redo.draft, redo.kept_for, redo.not_for) == ("ist die Akte", "ana", "rev")
    assert "We say Akte." in redo.comment and "[-Datei-][+Akte+]" in redo.comment


def test_whoever_returned_work_cannot_do_it_and_the_rejected_text_is_not_accepted(answered):
    shop, task = answered(review_share=1, hold_suspects=False)
    shop.answer(shop.open("review")[0], who="rev", kind="returned", comment="No.")
    assert shop.answer(shop.open()[0], "ist die Akte", who="rev") == "declined"
    assert shop.answer(shop.open()[0], german(task.source)) == "suspect"
    assert (shop.labeled(), shop.owed()) == ({}, {"ana": 3, "rev": 3})


def test_a_later_edit_does_not_replace_a_correction_and_its_author_is_told(answered):
    shop, task = answered(review_share=1, hold_suspects=False)
    shop.answer(shop.open("review")[0], "ist die Akte", who="rev")
    edit = Answer(task.uid, "", "translation", "ist das Datei", "ana", None)
    assert feedback.objection(shop.db, shop.project, edit).messages == [shown(shop, task).comment]
    assert shop.answer(task, edit.text) == "suspect"
    assert shop.labeled() == {task.source: "ist die Akte"}
    assert "ist die Akte" in shown(shop, task).comment and "earlier text stays in use" in shown(shop, task).comment


def test_a_correction_is_checked(answered):
    shop, task = answered(review_share=1)
    assert shop.answer(shop.open("review")[0], "ist die Datei %s 42", who="rev") == "suspect"
    assert shop.labeled() == {task.source: german(task.source)}


def test_an_edit_is_stored_under_its_editors_name_and_the_first_person_is_paid(answered):
    shop, task = answered()
    edit = Answer(task.uid, f"{task.uid} ana", "translation", "ist die Akte", "ben", 40, first_by="ana")
    answers.record(shop.db, shop.project, [edit])
    [latest] = list_translations(shop.db, shop.project, translator="ben").items
    assert (latest.target, shop.owed()) == ("ist die Akte", {"ana": 3})


def test_the_first_translator_is_not_paid_for_the_second_translation(answered):
    shop, _ = answered(second_share=1)
    assert shown(shop, shop.open("second")[0]).not_for == "ana"
    assert shop.answer(shop.open("second")[0], who="Ana") == "declined"
    assert shop.answer(shop.open("second")[0], who="ben") == "stored"
    assert shop.owed() == {"ana": 3, "ben": 3}


def test_work_is_returned_while_its_second_translation_is_out(answered):
    shop, _ = answered(second_share=1, review_share=1)
    shop.answer(shop.open("review")[0], who="rev", kind="returned", comment="Too stiff.")
    assert [task.comment for task in shop.open()] == ["Sent back. Too stiff."]
    assert shop.answer(shop.open("second")[0], "der die das") == "declined"
    assert (shop.answer(shop.open()[0], "der die das"), shop.owed()) == ("stored", {"ana": 3, "rev": 3})


def test_a_sheet_neither_gives_nor_takes_a_persons_second_translation_of_their_own_work(tmp_path):
    shop = Desk(tmp_path, second_share=1, rate_per_word=1).stock()
    shop.take(first := shop.send(1), "ana")
    assert shop.send(1, translator="ana")[0]["source"] != first[0]["source"]
    assert (second := shop.send(1))[0]["source"] == first[0]["source"]
    assert [row.problem for row in shop.take(second, "ana").refused] == [
        "this is a second translation, for anyone but ana"
    ]
    assert (shop.take(second, "ben").stored, shop.owed()) == (1, {"ana": 3, "ben": 3})
