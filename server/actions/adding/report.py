"""What adding a file or a folder did, or would do."""

from typing import Literal

from pydantic import BaseModel, Field

from ...store.imports import Role
from ..effects import Effects

PREVIEW_ROWS = 8
EXAMPLE_ROWS = 5


class PreviewRow(BaseModel):
    row: int
    source: str
    target: str | None
    context: str | None
    note: str | None
    file: str | None = Field(default=None, description="In a folder, the file that the row is in.")


class Omission(BaseModel):
    reason: str
    count: int = 0
    rows: list[int] = Field(default=[], description="The first few.")
    files: list[str] = Field(default=[], description="In a folder, the file of each of those rows.")


class FileLeftOut(BaseModel):
    path: str
    reason: str


class UnitChanges(BaseModel):
    new: int = 0
    changed: int = Field(default=0, description="Units whose source was edited.")
    gone: int = 0


class FileReport(BaseModel):
    path: str
    state: Literal["new", "changed", "unchanged", "gone"]
    id: int | None = Field(default=None, description="Its import. None for a new version in a dry run.")
    units: UnitChanges = UnitChanges()
    translations_from: str | None = Field(
        default=None, description="For an app's messages, their existing target file."
    )


class ImportReport(BaseModel):
    id: int | None = Field(default=None, description="None for a dry run and for a folder, whose `files` have the ids.")
    project: str = ""
    name: str
    role: Role
    is_folder: bool = False
    already_imported: bool = Field(default=False, description="Nothing is new, changed or gone.")
    units: int = Field(default=0, description="Rows or units read, repeats included. Unchanged files are not read.")
    segments: int = Field(default=0, description="Distinct sources.")
    known_segments: int = Field(default=0, description="Those of them that the project had already.")
    words: int = Field(default=0, description="Source words of the distinct sources.")
    finished: int = Field(default=0, description="Units of a pool whose own translation is used, and not bought.")
    unfinished: int = Field(default=0, description="Units with a person's text that is not finished.")
    disagreements: int = Field(default=0, description="Translations that differ from the text that was in use.")
    changes: UnitChanges | None = Field(default=None, description="Against the previous version, if there is one.")
    files: list[FileReport] = []
    files_left_out: list[FileLeftOut] = []
    restored_copies: list[str] = Field(default=[], description="Files whose copy the workspace had lost.")
    left_out: list[Omission] = []
    warnings: list[str] = []
    preview: list[PreviewRow] = []
    effects: Effects = Field(default_factory=Effects)
    siblings: list["ImportReport"] = Field(default=[], description="The same for the group's other projects.")

    def place(self, file: str, row: int) -> str:
        return f"{file}, row {row}" if self.is_folder else f"Row {row}"

    def leave_out(self, file: str, row: int, reason: str) -> None:
        """Row 0 is a remark on the whole file."""
        if not row:
            remark = f"{file}: {reason}" if self.is_folder else reason[:1].upper() + reason[1:]
            self.warnings.append(f"{remark.rstrip('.')}.")
            return
        omission = next((each for each in self.left_out if each.reason == reason), None)
        if omission is None:
            self.left_out.append(omission := Omission(reason=reason))
        omission.count += 1
        if len(omission.rows) < EXAMPLE_ROWS:
            omission.rows.append(row)
            omission.files += [file] * self.is_folder


def in_another_language(language: str) -> str:
    return f"its path says that it is in {language}, which is not the source language"
