"""Translations: listing them, judging the suspect ones, and retracting work."""

from flask import Response
from pydantic import BaseModel, Field

from ..actions import retractions, suspects
from ..actions.effects import Effects, watching
from ..actions.retractions import Retraction
from ..reports import records
from ..reports import translations as reports
from ..reports.translations import TranslationInfo
from ..store import versions
from ..store.paging import Page
from ..store.projects import Project
from ..web.views import services
from .inputs import DryRun, Id, PageQuery
from .routing import for_project, page_schema

routes = for_project("translations")


class TranslationQuery(PageQuery):
    status: versions.Status | None = Field(default=None, description="`suspect` lists those that await a verdict.")
    translator: str | None = None


class SendBack(DryRun):
    comment: str = Field(default="", max_length=2000, description="Shown to whoever translates it again.")


class SentBack(BaseModel):
    new_task: bool = Field(description="False if the budget is spent, or the segment has another translation.")
    effects: Effects


class TriedVerdict(BaseModel):
    effects: Effects


class NewRetraction(DryRun):
    """Give one of the three."""

    translator: str | None = None
    import_id: Id | None = None
    batch_id: Id | None = None


@routes.get("/translations")
@routes.input(TranslationQuery, location="query", arg_name="query")
@routes.output(page_schema(TranslationInfo))
def list_translations(project: Project, query: TranslationQuery) -> Page[TranslationInfo]:
    """List every version of every translation, newest first"""
    return reports.list_translations(services().db, project, query, status=query.status, translator=query.translator)


@routes.post("/translations/<int:translation_id>/accept")
@routes.input(DryRun, arg_name="asked")
@routes.output(TriedVerdict, description="A dry run's answer.")
@routes.doc(responses={204: "It is accepted."})
def accept_translation(project: Project, translation_id: int, asked: DryRun) -> TriedVerdict | Response:
    """Accept a suspect translation"""
    with watching(services().db, project, dry_run=asked.dry_run) as effects:
        suspects.accept(services().db, project, translation_id)
    return TriedVerdict(effects=effects) if asked.dry_run else Response(status=204)


@routes.post("/translations/<int:translation_id>/send-back")
@routes.input(SendBack, arg_name="verdict")
@routes.output(SentBack)
def send_back_translation(project: Project, translation_id: int, verdict: SendBack) -> SentBack:
    """Reject a translation, and have it done again"""
    with watching(services().db, project, dry_run=verdict.dry_run) as effects:
        new_task = suspects.send_back(services().db, project, translation_id, verdict.comment)
    return SentBack(new_task=new_task, effects=effects)


@routes.get("/retractions")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(records.RetractionInfo))
def list_retractions(project: Project, paging: PageQuery) -> Page[records.RetractionInfo]:
    """List the retractions, newest first"""
    return records.list_retractions(services().db, project, paging)


@routes.post("/retractions")
@routes.input(NewRetraction, arg_name="new")
@routes.output(Retraction)
def retract(project: Project, new: NewRetraction) -> Retraction:
    """Retract the work of a translator, an import or a batch

    A champion that learned any of it is replaced at once, and the server rebuilds the model."""
    return retractions.retract(services().db, project, **dict(new))


@routes.post("/retractions/<int:retraction_id>/undo")
@routes.input(DryRun, arg_name="asked")
@routes.output(Retraction)
def undo_retraction(project: Project, retraction_id: int, asked: DryRun) -> Retraction:
    """Undo a retraction"""
    return retractions.undo(services().db, project, retraction_id, dry_run=asked.dry_run)
