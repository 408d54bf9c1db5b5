"""What a project gives back: its text, its model, translated documents and single translations."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from ..actions import documents, exports, translating
from ..actions.delivering.names import download_name
from ..actions.delivering.report import Delivery, DeliveryReport
from ..store.imports import find
from ..store.projects import Project
from ..translation.pipeline import Suggestion
from ..web import groups
from ..web.views import services
from ..wording import file_name
from .inputs import Input
from .routing import Accepted, accepted, for_project, job_schema

routes = for_project("exports")


class TextExport(Input):
    role: exports.TextRole
    format: Literal["jsonl", "txt", "csv", "tsv", "xlsx", "tmx", "xlf", "xliff", "xlf2", "po"] = "jsonl"


class ExportedText(BaseModel):
    segments: int


class ModelExport(Input):
    format: exports.ModelFormat = "transformers"


class ExportedModel(BaseModel):
    notices: list[str]


class FileDelivery(Input):
    min_confidence: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="Leave untranslated what the model is less sure of. By default, the setting.",
    )


class WholeDelivery(FileDelivery):
    names: str | None = Field(
        default=None, max_length=200, description="Each file's path, from {dir}, {name}, {stem}, {ext} and {lang}."
    )
    siblings: bool = Field(default=False, description="Deliver every project of the group.")


class Sources(Input):
    sources: list[str] = Field(min_length=1, description=f"Up to {translating.MOST_TRIED_CHARACTERS:,} characters.")


class Translations(BaseModel):
    translations: list[str]
    suggestions: list[Suggestion] = Field(description="The same texts, each with its origin, confidence and problems.")


@routes.post("/exports/text")
@routes.input(TextExport, arg_name="wanted")
@routes.output(job_schema(ExportedText), status_code=202)
def export_text(project: Project, wanted: TextExport) -> Accepted:
    """Export the pool, the translations, or the dev, test or background set"""
    workspace, name = services().workspace, file_name(project.name, f"-{wanted.role}.{wanted.format}")

    def write(folder: Path) -> ExportedText:
        return ExportedText(segments=exports.export_text(workspace.db, project, wanted.role, folder / name))

    return accepted(project, "export-text", write)


@routes.post("/exports/model")
@routes.input(ModelExport, arg_name="wanted")
@routes.output(job_schema(ExportedModel), status_code=202)
def export_model(project: Project, wanted: ModelExport) -> Accepted:
    """Export the champion and its model card, as a zipped folder"""
    loop, name = services().loop, file_name(project.name, f"-{wanted.format}")

    def write(folder: Path) -> ExportedModel:
        return ExportedModel(notices=exports.export_model(loop, project, folder / name, wanted.format))

    return accepted(project, "export-model", write)


@routes.post("/imports/<int:import_id>/deliver")
@routes.input(FileDelivery, arg_name="wanted")
@routes.output(job_schema(DeliveryReport), status_code=202)
def deliver(project: Project, import_id: int, wanted: FileDelivery) -> Accepted:
    """Rebuild an imported document in the target language

    It has people's translations where there are any, and the champion's elsewhere."""
    loop, name = services().loop, download_name(project, find(services().db, project, import_id))

    def write(folder: Path) -> DeliveryReport:
        return documents.deliver(loop, project, import_id, folder / name, wanted.min_confidence)

    return accepted(project, "deliver", write)


@routes.post("/deliver")
@routes.input(WholeDelivery, arg_name="wanted")
@routes.output(job_schema(Delivery), status_code=202)
def deliver_all(project: Project, wanted: WholeDelivery) -> Accepted:
    """Rebuild every current file to translate, as a zipped folder

    The job's result says which units need a check."""
    loop, others = services().loop, groups.siblings(project, are_wanted=wanted.siblings)
    name = groups.delivery_name(project, others)

    def write(folder: Path) -> Delivery:
        return documents.deliver_all(loop, [project, *others], folder / name, wanted.names, wanted.min_confidence)

    return accepted(project, groups.job_kind("deliver-all", others), write)


@routes.post("/translate")
@routes.input(Sources, arg_name="given")
@routes.output(Translations)
def translate(project: Project, given: Sources) -> Translations:
    """Translate a few sentences

    People's translations come first, and then the champion's. It does not wait for a training.
    The first call loads the model."""
    suggestions = translating.try_out(services().quick_loop, project, given.sources)
    return Translations(translations=[each.text for each in suggestions], suggestions=suggestions)
