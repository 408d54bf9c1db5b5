import pytest

from riffle.server.actions import glossary, suspects
from riffle.server.errors import Conflict
from riffle.server.reports.team import statement, translators
from riffle.server.reports.translations import list_translations
from tests.support.projects import german


def held(shop):
    return list_translations(shop.db, shop.project, status="suspect").items


def test_a_suspect_answer_waits_out_of_training_until_it_is_accepted(office):
    shop = office().stock().start()
    task = shop.open()[0]
    assert shop.answer(task, task.source) == "suspect"
    assert len(shop.finish_round().runner.trainings[0].new) == 5
    [one] = held(shop)
    assert [finding.code for finding in one.findings] == ["copy"]
    suspects.accept(shop.db, shop.project, one.id)
    assert (task.source, task.source) in shop.finish_round().runner.trainings[1].new


def test_a_suspect_that_is_sent_back_becomes_a_task_with_the_comment(office):
    shop = office().stock().start()
    task = shop.open()[0]
    shop.answer(task, task.source)
    [one] = held(shop)
    assert suspects.send_back(shop.db, shop.project, one.id, "In German, please.")
    again = shop.run().open()[-1]
    assert again.source == task.source and "In German, please." in again.comment
    with pytest.raises(Conflict, match="already rejected"):
        suspects.accept(shop.db, shop.project, one.id)


def test_a_missed_term_is_flagged(office, tmp_path):
    shop = office().stock(["open the file"])
    (tmp_path / "terms.csv").write_text("source;target\nfile;Akte\n")
    glossary.replace(shop.db, shop.project, tmp_path / "terms.csv")
    assert shop.answer(shop.start().open()[0]) == "suspect"
    assert "Akte" in held(shop)[0].findings[0].message


def test_a_reviewer_accepts_corrects_or_returns_and_only_reviewed_work_is_learned(office):
    shop = office(reviewed_only=True, round_sentences=3, rate_per_word=1, review_rate_per_word=0.5).stock().start()
    assert not shop.finish_round().runner.trainings
    accepted, corrected, returned = shop.open("review")
    shop.answer(accepted, who="rev")
    shop.answer(corrected, "der die das", who="rev")
    shop.answer(returned, who="rev", kind="returned", comment="Too stiff.")
    expected = {accepted.source: german(accepted.source), corrected.source: "der die das"}
    assert dict(shop.run().runner.trainings[0].new) == expected
    assert [task.comment for task in shop.open() if task.source == returned.source] == ["Sent back. Too stiff."]
    assert {row.translator: row.amount for row in statement(shop.db, shop.project)} == {"ana": 9, "rev": 4.5}


def test_a_review_of_ones_own_work_does_not_count(office):
    shop = office(reviewed_only=True, round_sentences=1, review_rate_per_word=1).stock().start().finish_round()
    assert shop.answer(shop.open("review")[0], who="ANA") == "declined"
    assert (shop.labeled(), len(shop.open("review")), shop.status.spending.paid_money) == ({}, 1, 0)


def test_with_no_share_only_suspects_go_to_review(office):
    shop = office(review_share=0).stock().start()
    bad, good = shop.open()[:2]
    shop.answer(bad, bad.source)
    shop.answer(good)
    [review] = shop.open("review")
    assert review.source == bad.source and "copy" in review.comment
    shop.answer(review, who="rev")
    assert (shop.labeled()[bad.source], held(shop)) == (german(bad.source), [])


def test_a_second_translation_shows_agreement_and_does_not_displace_the_first(office):
    shop = office(second_share=1, round_sentences=2).stock().start().finish_round()
    same, other = shop.open("second")
    assert same.draft is None
    shop.answer(same, who="ben")
    shop.answer(other, "xyz xyz xyzz", who="ben")
    assert shop.labeled()[other.source] == german(other.source)
    assert [round(person.agreement) for person in translators(shop.db, shop.project)] == [50, 50]
