"""Rounds, trainings, and the models that came of them."""

import time

from pydantic import BaseModel, Field

from ..actions import projects as actions
from ..errors import JobFailed, NotFound
from ..loop import readiness
from ..loop.models.holding_out import can_measure
from ..reports import models, rounds, words
from ..reports.curve import MOST_WORDS, Curve, curve
from ..reports.status import Status, status
from ..store import projects
from ..store.database import Database
from ..store.paging import Page
from ..store.projects import Project
from ..translation.checks.vocabulary import TextProfile, WordUse
from ..web.views import services
from .inputs import Id, Input, NoOptions, PageQuery
from .routing import Accepted, accepted, for_project, job_schema, page_schema

WATCH_SECONDS = 0.5

routes = for_project("rounds")


class Trained(BaseModel):
    trainings: list[rounds.Training] = Field(description="Newest first. Empty if there was nothing new to learn.")
    champion_id: int | None
    message: str = Field(description="Whether there was anything new to learn when it was asked for.")


class CurveQuery(Input):
    more_words: int | None = Field(
        default=None, ge=0, le=MOST_WORDS, description="How far the forecast looks; by default, two average rounds."
    )


class Rollback(Input):
    checkpoint_id: Id | None = Field(default=None, description="By default, the last one before the champion.")


@routes.get("/rounds")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(rounds.RoundInfo))
def list_rounds(project: Project, paging: PageQuery) -> Page[rounds.RoundInfo]:
    """List the rounds with their candidates, newest first"""
    return rounds.list_rounds(services().db, project, paging)


@routes.get("/rounds/<int:number>")
@routes.output(rounds.RoundInfo)
def get_round(project: Project, number: int) -> rounds.RoundInfo:
    """Get one round with its candidates"""
    return rounds.one_round(services().db, project, number)


@routes.post("/train")
@routes.input(NoOptions, arg_name="_")
@routes.output(job_schema(Trained), status_code=202)
def train_now(project: Project, _: NoOptions) -> Accepted:
    """Train on what is in, without waiting for the rest of the batch or for the window"""
    workspace = services().workspace
    earlier = rounds.list_trainings(workspace.db, project, PageQuery(per_page=1)).total
    message = actions.request_training(workspace.db, project).message
    return accepted(project, "train", lambda _: _watch_training(workspace.db, project, earlier, message))


@routes.get("/trainings")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(rounds.Training))
def list_trainings(project: Project, paging: PageQuery) -> Page[rounds.Training]:
    """List the trainings, rebuilds included, newest first"""
    return rounds.list_trainings(services().db, project, paging)


@routes.get("/curve")
@routes.input(CurveQuery, location="query", arg_name="query")
@routes.output(Curve)
def get_curve(project: Project, query: CurveQuery) -> Curve:
    """Get the learning curve and its forecast"""
    return curve(services().db, project, query.more_words)


@routes.get("/checkpoints")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(models.CheckpointInfo))
def list_checkpoints(project: Project, paging: PageQuery) -> Page[models.CheckpointInfo]:
    """List the checkpoints, newest first"""
    return models.list_checkpoints(services().db, project, paging)


@routes.post("/rollback")
@routes.input(Rollback, arg_name="rollback")
@routes.output(Status)
def roll_back(project: Project, rollback: Rollback) -> Status:
    """Make an earlier checkpoint the champion"""
    return status(services().workspace, actions.roll_back(services().db, project, rollback.checkpoint_id))


@routes.get("/dev-examples")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(models.DevExample))
def list_dev_examples(project: Project, paging: PageQuery) -> Page[models.DevExample]:
    """List the dev sentences, as the base model and the champion translate them"""
    return models.dev_examples(services().db, project, paging)


@routes.get("/word-use")
@routes.output(WordUse)
def get_word_use(project: Project) -> WordUse:
    """Get the words that the champion overuses on dev, and how it uses those that it was trained on"""
    if (found := words.champion_words(services().db, project)) is None:
        raise NotFound(f"{project.name} has no champion with a dev score yet.")
    return found


@routes.post("/selected-text")
@routes.output(job_schema(TextProfile), status_code=202)
def profile_selected_text(project: Project) -> Accepted:
    """Measure the length, coverage and diversity of the text that was picked"""
    workspace = services().workspace
    return accepted(project, "selected-text", lambda _: words.selected_text(workspace.db, project))


def _watch_training(db: Database, project: Project, earlier: int, message: str) -> Trained:
    """The scheduler does the training, so that it takes its turn with the project's own steps."""
    while (project := projects.by_id(db, project.id)).requested:
        if project.failures:
            raise JobFailed(project.reason)
        if not can_measure(db, project):
            raise JobFailed(readiness.dev_set_wait(db, project))
        time.sleep(WATCH_SECONDS)
    trainings = rounds.list_trainings(db, project).items
    return Trained(trainings=trainings[: len(trainings) - earlier], champion_id=project.champion_id, message=message)
