"""The bases of what a request may hold."""

from pathlib import Path
from typing import Annotated, Any, Self

from apiflask.fields import UploadFile
from flask import g, request
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from ...integration.formats import ReadOptions
from ..store.paging import Paging
from ..web import uploads
from ..web.views import services

Id = Annotated[int, Field(ge=0, lt=2**63)]


def without_nul(value: Any) -> Any:
    if isinstance(value, str) and "\0" in value:
        raise ValueError("Text cannot hold the NUL character. Check that it is not UTF-16, and remove it")
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            without_nul(part)
    return value


class Input(BaseModel):
    # A misspelt option must not be passed over.
    model_config = ConfigDict(extra="forbid")

    _text_is_storable = field_validator("*")(without_nul)


class NoOptions(Input):
    """For a change that takes no body. One that asks for a dry run is refused, and not done for real."""


class DryRun(Input):
    """The base of a request that touches money, work that is out, or the dev set."""

    dry_run: bool = Field(
        default=False, description="Answer as if it were done, with its `effects`, and store nothing."
    )

    @model_validator(mode="after")
    def _keep_out_of_the_audit_log(self) -> Self:
        g.is_dry_run = self.dry_run
        return self


class PageQuery(Input, Paging):
    pass


def _option(name: str) -> Any:
    return ReadOptions.model_fields[name]


class Upload(Input):
    file: UploadFile = Field(description="Its name's extension gives its format.")
    encoding: str | None = _option("encoding")
    separator: str | None = _option("separator")
    sheet: str | None = _option("sheet")

    @model_validator(mode="after")
    def _every_file_is_used(self) -> Self:
        for name, files in request.files.lists():
            if files[0] and (len(files) > 1 or getattr(self, name, None) is not files[0]):
                raise ValueError(f"The part {name!r:.80} is not a file that this route takes, or it is sent twice")
        return self

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include=set(ReadOptions.model_fields)))

    def save(self) -> Path:
        return uploads.save(services().workspace, self.file)


class TableUpload(Upload):
    source_column: str | None = _option("source_column")
    target_column: str | None = _option("target_column")
    header: bool | None = _option("header")
