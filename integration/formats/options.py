"""How to read a file."""

from pydantic import BaseModel, ConfigDict, Field


class ReadOptions(BaseModel):
    """Stored with an import, so that a delivery reads the file in the same way."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source_lang: str | None = Field(default=None, description="The tag of the language to read as the source.")
    target_lang: str | None = Field(default=None, description="The tag of the language to read as the target.")
    encoding: str | None = Field(
        default=None, description="The encoding of a text file, such as CSV or SRT, if it is not UTF-8."
    )
    source_column: str | None = Field(
        default=None,
        description="The source's column by header, number or letter; its key in JSON Lines; or its language tag.",
    )
    target_column: str | None = Field(
        default=None,
        description="The target's column by header, number or letter; its key in JSON Lines; or its language tag.",
    )
    header: bool | None = Field(
        default=None, description="Whether a sheet starts with a header row; left unset, known column names decide."
    )
    separator: str | None = Field(
        default=None,
        pattern=r'^([^"\r\n]|tab)$',
        description="The character between a CSV file's cells, or 'tab'; left unset, the file's rows decide.",
    )
    sheet: str | None = Field(default=None, description="The name or number of the worksheet to read in an XLSX file.")
    split_sentences: bool = Field(default=False, description="Split untranslated paragraphs into sentences.")
    need_targets: bool = Field(
        default=False,
        description="Refuse a file whose translations are in another language or in no clear column.",
    )
