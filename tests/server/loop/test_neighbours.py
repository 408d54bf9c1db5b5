"""When a checkpoint decodes with the memory. Its model is random, so all that it gets right comes from there."""

import pytest

from riffle.server.actions import retractions
from riffle.server.jobs.decoding import Translate
from riffle.server.jobs.neighbours import TuneNeighbours
from riffle.server.loop.models import neighbours
from riffle.server.loop.models.champions import ensure_champion, prepare, start_from
from riffle.training.decoding.hints import Hints
from riffle.training.decoding.settings import DecodeSettings
from tests.support.projects import SOURCES

USUAL = "die Datei"
MEMORY, DEV, NEW = SOURCES[:24], SOURCES[24:48], SOURCES[199]


def add(lead, role, sources, target=USUAL):
    return lead.pairs(role, *((source, target) for source in sources))


def in_force(lead, may_tune=True):
    shop = lead.shop
    return neighbours.in_force(shop.loop, shop.project, ensure_champion(shop.loop, shop.project), may_tune=may_tune)


def tunings(lead):
    return [job for job in lead.shop.runner.jobs if isinstance(job, TuneNeighbours)]


def hints_of(lead, source):
    return in_force(lead, may_tune=False).hints(lead.shop.db, lead.shop.project, [source])[0]


def translated(lead, source):
    loop, project = lead.shop.loop, lead.shop.project
    spec, decoding = loop.spec(loop.champion(project)), project.settings.only(DecodeSettings)
    job = Translate(spec, [source], decoding, hints=[hints_of(lead, source)], keys=in_force(lead, False).keys)
    return loop.run(project, job)[0].text


def test_a_memory_alone_switches_it_on_but_never_for_a_caller_who_cannot_wait(lead):
    add(lead, "memory", MEMORY)
    assert (hints_of(lead, NEW), tunings(lead)) == (Hints(), [])
    assert translated(lead, NEW) != USUAL
    assert in_force(lead).strength == in_force(lead, may_tune=False).strength is not None
    read_ahead = sorted(in_force(lead).keys.glob("*/*"))
    assert translated(lead, NEW) == USUAL
    assert (len(read_ahead), sorted(in_force(lead).keys.glob("*/*"))) == (len(MEMORY), read_ahead)
    assert "So it decodes with the memory." in lead.shop.events("notice")[-1]


def test_a_held_out_pair_sees_neither_itself_nor_its_variants(lead):
    variants = {form: source for source in MEMORY[:10] for form in (source, source.upper(), f"{source}.")}
    add(lead, "memory", variants)
    in_force(lead)
    [job] = tunings(lead)
    assert len(job.held_out) == 30
    for (source, _), examples in zip(job.held_out, job.examples, strict=True):
        assert examples
        assert variants[source] not in {variants[other] for other, _ in examples}


def test_dev_decides_where_there_is_one_and_no_reference_is_an_example(lead):
    test = SOURCES[48:52]
    add(lead, "memory", MEMORY + DEV + test)
    add(lead, "dev", DEV, "12")
    add(lead, "test", test, "12")
    assert in_force(lead).strength is None
    [job] = tunings(lead)
    assert sorted(job.held_out) == sorted((source, "12") for source in DEV)
    assert {source for examples in job.examples for source, _ in examples} <= set(MEMORY)
    assert hints_of(lead, NEW) == Hints()


def test_a_translation_counts_as_it_arrives_and_leaves_as_it_is_retracted(lead):
    add(lead, "memory", MEMORY)
    in_force(lead)
    before = hints_of(lead, NEW)
    add(lead, "labeled", [NEW], "nicht das")
    assert (NEW, "nicht das") in hints_of(lead, NEW).examples
    assert neighbours.fingerprint_of(hints_of(lead, NEW)) != neighbours.fingerprint_of(before)
    retractions.retract(lead.shop.db, lead.shop.project, import_id="labeled.csv")
    assert neighbours.fingerprint_of(hints_of(lead, NEW)) == neighbours.fingerprint_of(before)
    assert len(tunings(lead)) == 1


@pytest.mark.parametrize(("more", "again"), [(12, False), (13, True)])
def test_it_is_tuned_again_when_the_memory_has_grown_by_half(lead, more, again):
    add(lead, "memory", MEMORY)
    in_force(lead)
    add(lead, "labeled", SOURCES[100 : 100 + more])
    in_force(lead)
    assert len(tunings(lead)) == 1 + again


def test_a_new_champion_or_a_lost_memory_switches_it_off(lead):
    add(lead, "memory", MEMORY)
    in_force(lead)
    loop, project = lead.shop.loop, lead.shop.project
    start_from(loop, project, prepare(loop, project, project.base_spec))
    assert in_force(lead, may_tune=False).strength is None
    assert in_force(lead).strength
    retractions.retract(lead.shop.db, project, import_id="memory.csv")
    assert (in_force(lead).strength, len(tunings(lead))) == (None, 2)


def test_a_memory_too_small_to_score_costs_no_job(lead):
    add(lead, "memory", MEMORY[:19])
    assert (in_force(lead).strength, tunings(lead)) == (None, [])
