"""A project's segments, each with its present translation: searching them, and one's whole history."""

from collections import defaultdict
from typing import Literal

from pydantic import BaseModel, Field

from ..errors import NotFound
from ..store import delivered_texts, imports, search, tasks, trust, units, versions
from ..store.database import Database
from ..store.delivered_texts import DeliveredText
from ..store.paging import Page, Paging
from ..store.projects import Project
from ..store.search import Filters, Listed
from ..store.search_words import found_spans
from ..store.versions import Finding, Version
from ..text import same_person
from .units import UnitInfo, unit_info

COUNTED_AHEAD = 1000
"""Counting every segment with a common word would take longer than the search, so the count stops this far on."""
MOST_FILES, MOST_PLACES = 3, 200


class SegmentVersion(BaseModel):
    id: int | None = Field(description="The translation's id. A machine text has none.")
    text: str
    origin: Literal[versions.Origin, "model"]
    status: Literal[versions.Status, "delivered"]
    in_use: bool
    reviewed: bool = False
    translator: str | None = None
    file: str | None = Field(default=None, description="The file that it came in.")
    draft: str | None = Field(default=None, description="What its translator started from.")
    confidence: float | None = None
    findings: list[Finding] = []
    created_at: str


class SegmentInfo(BaseModel):
    id: int
    source: str
    role: str
    text: str | None = Field(description="Its present translation. The model's is the one that was last delivered.")
    origin: search.Origin = Field(description="With `none`, any text is unfinished, or was made for another context.")
    confidence: float | None = Field(description="Of the model's text.")
    translation_id: int | None = Field(description="The text's version, if it is one of this segment's.")
    translator: str | None
    created_at: str | None
    files: list[str] = Field(description=f"Up to {MOST_FILES} of the current files that hold it.")
    is_out: bool = Field(description="Whether a task to translate it is waiting or out.")
    versions: list[SegmentVersion] = Field(
        description="Newest first. A list has those that await a verdict, and earlier ones that its filters found."
    )


class SegmentPage(Page[SegmentInfo]):
    has_more: bool = Field(description=f"Whether there are more than `total`. Counting stops {COUNTED_AHEAD:,} ahead.")


class SegmentPlace(UnitInfo):
    import_id: int
    file: str


class SegmentHistory(SegmentInfo):
    places: list[SegmentPlace] = Field(description=f"Its first {MOST_PLACES} units in the files to translate.")


def list_segments(db: Database, project: Project, filters: Filters, paging: Paging) -> SegmentPage:
    most = paging.offset + max(COUNTED_AHEAD, paging.per_page)
    with db.read():
        ids = search.segment_ids(db, project.id, filters, most + 1)
        items = _described(db, project, ids[paging.offset : paging.offset + paging.per_page])
    for item in items:
        item.versions = [each for each in item.versions if _is_worth_listing(item, each, filters)]
    place = {"page": paging.page, "per_page": paging.per_page}
    return SegmentPage(items=items, total=min(len(ids), most), has_more=len(ids) > most, **place)


def one_segment(db: Database, project: Project, segment_id: int) -> SegmentHistory:
    with db.read():
        if not (found := _described(db, project, [segment_id])):
            hint = f"`riffle segment list {project.name}` shows them."
            raise NotFound(f"{project.name} has no segment {segment_id}. {hint}")
        held = units.in_files_to_translate(db, segment_id)[:MOST_PLACES]
        names = imports.names(db, {unit.import_id for unit in held})
        places = [
            SegmentPlace(**dict(unit_info(unit, choice)), import_id=unit.import_id, file=names[unit.import_id])
            for unit, choice in zip(held, trust.choose(db, [unit.place for unit in held]), strict=True)
        ]
    return SegmentHistory(**dict(found[0]), places=places)


def _described(db: Database, project: Project, ids: list[int]) -> list[SegmentInfo]:
    listed = search.by_ids(db, project.id, ids)
    stored = versions.of_segments(db, ids)
    names = imports.names(db, {version.import_id for version in stored if version.import_id})
    history: defaultdict[int, list[SegmentVersion]] = defaultdict(list)
    for version in stored:
        history[version.segment_id].append(_by_people(version, names.get(version.import_id or 0)))
    by_model = {segment.id for segment in listed if segment.origin == "model"}
    for text in reversed(delivered_texts.of_segments(db, ids)):
        history[text.segment_id].append(_by_model(text, text.is_current and text.segment_id in by_model))
    return [_info(db, project, each, history[each.id]) for each in listed]


def _info(db: Database, project: Project, segment: Listed, history: list[SegmentVersion]) -> SegmentInfo:
    history.sort(key=lambda each: each.created_at, reverse=True)
    is_suspect = segment.origin == "suspect"
    shown = next((each for each in history if each.in_use or (is_suspect and each.status == "suspect")), None)
    return SegmentInfo(
        id=segment.id,
        source=segment.source,
        role=segment.role,
        origin=segment.origin,
        text=shown.text if shown else _best_unfinished(db, segment.id),
        confidence=shown.confidence if shown else None,
        translation_id=shown.id if shown else None,
        translator=shown.translator if shown else None,
        created_at=shown.created_at if shown else None,
        files=units.file_names(db, segment.id, MOST_FILES),
        is_out=any(task.is_out and task.kind == "translate" for task in tasks.of_segment(db, project.id, segment.id)),
        versions=history,
    )


def _best_unfinished(db: Database, segment_id: int) -> str | None:
    choices = [choice for _, choice in trust.of_segments(db, [segment_id])[segment_id] if choice]
    return min(choices, key=lambda choice: choice.rank).text if choices else None


def _by_people(version: Version, file: str | None) -> SegmentVersion:
    return SegmentVersion.model_validate(vars(version) | {"text": version.target, "file": file})


def _by_model(text: DeliveredText, in_use: bool) -> SegmentVersion:
    own = {"text": text.text, "confidence": text.confidence, "created_at": text.created_at}
    return SegmentVersion(id=None, origin="model", status="delivered", in_use=in_use, **own)


def _is_worth_listing(segment: SegmentInfo, version: SegmentVersion, filters: Filters) -> bool:
    """Whether it needs a verdict, or shows why the segment was found where its present text does not."""
    if version.status == "suspect":
        return True
    if version.in_use:
        return False
    if segment.text is None and version is segment.versions[0]:
        return True  # It says what became of the last translation.
    if filters.status not in (None, "accepted"):
        return version.status == filters.status
    if filters.translator and not same_person(segment.translator, filters.translator):
        return same_person(version.translator, filters.translator)
    if not filters.search or any(found_spans(text or "", filters.search) for text in (segment.source, segment.text)):
        return False
    return bool(found_spans(version.text, filters.search))
