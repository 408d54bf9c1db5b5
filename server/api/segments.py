"""Searching the translations, and correcting or sending back any of them."""

from flask import g
from pydantic import Field

from ..actions import segments as actions
from ..actions.effects import Effects, watching
from ..reports import segments as reports
from ..reports.segments import SegmentHistory, SegmentPage
from ..store import imports, versions
from ..store.projects import Project
from ..store.search import Filters, Origin
from ..web.views import services
from .inputs import DryRun, Id, PageQuery
from .routing import for_project
from .translations import SendBack, SentBack
from .units import Correction

routes = for_project("segments")


class SegmentQuery(PageQuery):
    search: str = Field(default="", max_length=200, description="Words that the source, or one translation, must have.")
    import_id: Id | None = Field(default=None, description="Only those of this current file.")
    translator: str | None = Field(default=None, description="Only those that this person has translated or corrected.")
    status: versions.Status | None = Field(default=None, description="Only those with a version in this state.")
    origin: Origin | None = Field(default=None, description="Where the present text comes from.")
    max_confidence: float | None = Field(default=None, ge=0, le=1, description="Only machine texts at most this sure.")


class CorrectedSegment(SegmentHistory):
    effects: Effects


@routes.get("/segments")
@routes.input(SegmentQuery, location="query", arg_name="query")
@routes.output(SegmentPage)
def list_segments(project: Project, query: SegmentQuery) -> SegmentPage:
    """Search the sources and their translations"""
    if query.import_id is not None:
        imports.find(services().db, project, query.import_id)
    filters = Filters(**query.model_dump(exclude={"page", "per_page"}))
    return reports.list_segments(services().db, project, filters, query)


@routes.get("/segments/<int:segment_id>")
@routes.output(SegmentHistory)
def get_segment(project: Project, segment_id: int) -> SegmentHistory:
    """Get a segment with every version of its translation, and its places in the files"""
    return reports.one_segment(services().db, project, segment_id)


@routes.post("/segments/<int:segment_id>/correction")
@routes.input(Correction, arg_name="new")
@routes.output(CorrectedSegment)
def correct_segment(project: Project, segment_id: int, new: Correction) -> CorrectedSegment:
    """Replace a segment's present translation

    A unit that has another finished text keeps it."""
    db = services().db
    with watching(db, project, dry_run=new.dry_run) as effects:
        actions.correct(db, project, segment_id, new.text, g.grant.holder)
        shown = reports.one_segment(db, project, segment_id)
    return CorrectedSegment(**dict(shown), effects=effects)


@routes.post("/segments/<int:segment_id>/correction/undo")
@routes.input(DryRun, arg_name="asked")
@routes.output(CorrectedSegment)
def undo_segment_correction(project: Project, segment_id: int, asked: DryRun) -> CorrectedSegment:
    """Take a segment's correction back"""
    db = services().db
    with watching(db, project, dry_run=asked.dry_run) as effects:
        actions.take_back_correction(db, project, segment_id)
        shown = reports.one_segment(db, project, segment_id)
    return CorrectedSegment(**dict(shown), effects=effects)


@routes.post("/segments/<int:segment_id>/send-back")
@routes.input(SendBack, arg_name="verdict")
@routes.output(SentBack)
def send_back_segment(project: Project, segment_id: int, verdict: SendBack) -> SentBack:
    """Reject a segment's present translation, a file's or the model's included, and order a new one"""
    with watching(services().db, project, dry_run=verdict.dry_run) as effects:
        new_task = actions.send_back(services().db, project, segment_id, verdict.comment)
    return SentBack(new_task=new_task, effects=effects)
