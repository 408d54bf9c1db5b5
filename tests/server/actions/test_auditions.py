import json
import shutil

import pytest

from riffle.server.actions import auditions, projects
from riffle.server.errors import Conflict
from riffle.server.loop import machine
from riffle.server.loop.models.auditioning import sample
from riffle.server.loop.round_cost import round_cost
from riffle.server.reports.auditions import latest, ranked
from riffle.server.settings import resolve
from riffle.server.store.auditions import Trial
from riffle.server.workspace import Workspace
from riffle.training.errors import ModelError
from riffle.training.metrics import score_outputs
from riffle.training.models import proposals, weight_files
from riffle.training.models.weight_files import ModelSize, size_of
from tests.support.desk import Desk
from tests.support.projects import DEV, SPARE, TEST

M2M100, NLLB = "facebook/m2m100_418M", "facebook/nllb-200-distilled-600M"
REFERENCES = [f"Satz Nummer {number}" for number in range(60)]


@pytest.fixture
def no_hub(monkeypatch):
    def refuse(name):
        raise ModelError(f"{name} is out of reach.")

    monkeypatch.setattr(proposals, "family_of", refuse)
    monkeypatch.setattr(proposals, "card_of", refuse)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)


def audition(shop, *models):
    listed = auditions.candidates(shop.project, list(map(str, models)), may_download=False, consent="")
    return ranked(shop.project, auditions.audition(shop.loop, shop.project, listed))


def trial(model, right, licence="mit"):
    scores = score_outputs(REFERENCES[:right] + ["x"] * (60 - right), REFERENCES, "chrf++")
    return Trial(model=model, licence=licence, learned_pairs=9, references=REFERENCES, before=scores, after=scores)


def test_models_are_ranked_once_and_one_that_fails_costs_the_others_nothing(office, tiny_t5, tiny_llama, tmp_path):
    shop = office().stock()
    shop.add("labeled", SPARE[:24])
    (shutil.copytree(tiny_t5, tmp_path / "broken") / "model.safetensors").write_text("damaged")
    (shop.workspace.folder("scratch") / f"audition-{shop.project.id}-killed").mkdir()
    report = audition(shop, tmp_path / "broken", tiny_llama)
    first, second, broken = report.models
    assert {first.model, second.model} == {str(tiny_t5), str(tiny_llama)} and "Could not load" in broken.problem
    assert first.gain.chrf == pytest.approx(first.after_chrf - first.before_chrf) and first.gain.chrf > 0
    assert second.against_best.chrf <= 0 < second.words_per_second
    assert (report.scored_pairs, report.learned_pairs, "too few" in report.verdict) == (10, 20, True)
    for run in shop.runner.trainings:
        scored, learned = ({source for source, _ in pairs} for pairs in (run.dev, run.new))
        assert scored >= set(DEV) and not learned & scored and not (learned | scored) & set(TEST)
    assert audition(shop, tiny_llama).models == [first, second] and len(shop.runner.trainings) == 2
    assert len(latest(shop.db, shop.project).models) == 3
    assert (shop.project.champion_id, list(shop.workspace.folder("scratch").iterdir())) == (None, [])


def test_too_few_translations_are_refused(tmp_path):
    shop = Desk(tmp_path)
    shop.add("labeled", SPARE[:9])
    with pytest.raises(Conflict, match="needs 10 translations or more, and shop has 9"):
        sample(shop.db, shop.project)


def test_proposals_wait_for_consent_and_pass_over_what_memory_cannot_hold(office, no_hub, monkeypatch):
    project = office().project
    monkeypatch.setattr(machine, "has_cuda", lambda: False)
    monkeypatch.setattr(machine, "memory_bytes", lambda: 64 * 10**9)
    with pytest.raises(Conflict, match=r"418M \(1.9 GB, licence mit\), .*cc-by-nc-4.0\). To go ahead, add --yes"):
        auditions.candidates(project, [], may_download=False, consent="add --yes")
    monkeypatch.setattr(machine, "memory_bytes", lambda: 6 * 10**9)
    listed = auditions.candidates(project, [], may_download=True, consent="")
    assert {each.spec.location: bool(each.problem) for each in listed} == {
        project.model: False,
        M2M100: False,
        NLLB: True,
    }


def test_only_models_that_have_both_languages_are_proposed(no_hub, monkeypatch):
    assert (proposals.covering("en", "tpi"), proposals.covering("en", "tlh")) == ([NLLB], [])
    monkeypatch.setattr(proposals, "family_of", lambda name: None)
    monkeypatch.setattr(proposals, "card_of", lambda name: {"language": ["multilingual", "en", False, "ht"]})
    assert proposals.covering("en-GB", "ht") == ["Helsinki-NLP/opus-mt-en-ht", M2M100, NLLB, "google/madlad400-3b-mt"]


@pytest.mark.parametrize(
    ("trials", "recommended", "said"),
    [
        ([("none", 10), ("good", 40)], "good", "ahead of the base model ("),
        ([("none", 39), ("good", 40)], "none", "luck can explain"),
        ([("none", 10), ("good", 40), ("best", 60, "cc-by-nc-4.0")], "good", "best leads, but its licence"),
        ([("best", 60, "cc-by-nc-4.0")], None, "forbids commercial use"),
        ([("good", 40, "unknown")], "good", "licence is not known"),
    ],
)
def test_the_recommendation_needs_a_clear_lead_and_a_commercial_licence(tmp_path, trials, recommended, said):
    report = ranked(Desk(tmp_path).project, [trial(*each) for each in trials])
    assert report.recommended == recommended and said in report.verdict


def test_a_size_comes_from_the_shards_and_their_type(tmp_path):
    (tmp_path / "config.json").write_text('{"dtype": "bfloat16"}')
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": {"a": "1", "b": "2", "c": "2"}}))
    (tmp_path / "1").write_bytes(bytes(600))
    with pytest.raises(ModelError, match="has no weights"):
        weight_files.size_of(str(tmp_path))
    (tmp_path / "2").write_bytes(bytes(400))
    assert size_of(str(tmp_path)) == ModelSize(500, 0)


def test_a_new_project_is_told_the_cost_and_a_lighter_model_if_it_does_not_fit(tmp_path, no_hub, monkeypatch):
    db = Workspace(tmp_path).db
    for name, value in {"has_cuda": False, "has_gpu": False, "cores": 64, "core_speed": 1e11}.items():
        monkeypatch.setattr(machine, name, lambda value=value: value)
    monkeypatch.setattr(machine, "memory_bytes", lambda: 64 * 10**9)
    [cost] = projects.create(db, "large", "en", "de", settings={"keep_checkpoints": 0})[1]
    assert "minute" in cost and "of memory" in cost and "7.7 GB of disk, of which 1.9 GB is a download" in cost
    monkeypatch.setattr(machine, "memory_bytes", lambda: 4 * 10**9)
    [_, german], [_, creole] = (projects.create(db, tag, "en", tag)[1] for tag in ("de", "ht"))
    assert "more than the 4.0 GB of memory" in german and "A lighter base model is google-t5/t5-small" in german
    assert "opus-mt-en-ht, if the hub has it" in creole and "t5" not in creole


def test_the_cost_follows_the_settings():
    size = ModelSize(10**8, 0)
    usual, longer, adapters = (
        round_cost(size, resolve(each)) for each in ({}, {"round_words": 1200}, {"lora_rank": 8})
    )
    assert longer.minutes > usual.minutes and adapters.memory_bytes < usual.memory_bytes
