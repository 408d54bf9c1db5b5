"""What a delivery says of itself."""

from pydantic import Field

from ..adding.report import FileLeftOut
from .summary import Summary


class DeliveryReport(Summary):
    project: str
    file: str
    out: str = Field(description="Where it was written, within the delivered folder if there is one.")
    human: int = Field(description="Units with people's text, those to check included.")
    machine: int
    untranslated: int = Field(description="Units left as they were, as the model was less sure than was asked.")
    people_only: bool = Field(default=False, description="If so, every unit with no person's text is untranslated.")
    untranslated_rows: list[int]
    confidence: float | None = Field(description="The mean over the machine texts that were delivered.")
    confidences: list[tuple[int, float]] = Field(description="The row and the confidence of every machine text.")
    origins: dict[str, int] = Field(description="How many texts have each origin. Each plural form counts.")
    problems: list[tuple[int, str]] = Field(description="The row and the reason, for each that needs a check.")
    machine_rows: list[int] = Field(description="Plain text has no marks, so this is the only record of them there.")
    kept_as: str | None = Field(default=None, description="Where the file that was in its way now is.")


class Delivery(Summary):
    files: list[DeliveryReport]
    left_out: list[FileLeftOut] = Field(default=[])
    human: int
    machine: int
    untranslated: int
    to_check: int = Field(description="Rows that need a check.")
    decoded: int = Field(description="Sources that the model translated for this delivery, and not for an earlier one.")
