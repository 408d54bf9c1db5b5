"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from ...integration.formats import ReadOptions

USUAL_PORT = 8400

Name = Annotated[str, Argument(metavar="NAME", help="The project's name.")]
NameOrGroup = Annotated[
    str, Argument(metavar="NAME", help="The name of a project, or of a group with several target languages.")
]
Import = Annotated[str, Argument(metavar="IMPORT", help="The file's path or name, or its id in `riffle import list`.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Out = Annotated[Path, Option("--out", help="The file to write. Its extension sets the format.")]
Assignments = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Give a setting a value. You can repeat it. `riffle settings` lists them."
    ),
]

SourceLang = Annotated[str | None, Option(metavar="TAG", help="The source language, such as en.")]
TargetLang = Annotated[str | None, Option(metavar="TAG", help="The target language, such as ht or pt-BR.")]
Model = Annotated[
    str | None,
    Option(
        metavar="NAME_OR_DIR",
        help="The model to start from: a Hugging Face name or a folder. [default: facebook/m2m100_418M]",
    ),
]
Seed = Annotated[int | None, Option(help="The seed of the random choices in picking and training. [default: 0]")]
Shuffles = Annotated[int | None, Option(metavar="K", help="How many orders of the sentences each training tries.")]
Count = Annotated[int | None, Option(min=1, max=10**9, help="How many sentences to pick.")]
Words = Annotated[int | None, Option(min=1, max=10**12, help="How many words to pick, counted in the source language.")]

Encoding = Annotated[str | None, Option(help="The file's encoding, if it is not UTF-8, such as cp1252.")]
SourceColumn = Annotated[str | None, Option(help="The source's column, by header, number or letter.")]
TargetColumn = Annotated[str | None, Option(help="The translation's column, by header, number or letter.")]
Header = Annotated[bool | None, Option("--header/--no-header", help="Whether a sheet's first row names its columns.")]
Separator = Annotated[str | None, Option(help="The character between a CSV file's cells, or 'tab'.")]
SplitSentences = Annotated[bool, Option("--split-sentences", help="Split paragraphs into sentences.")]
Sheet = Annotated[str | None, Option(help="The worksheet of an XLSX file, by name or number.")]


def read_options(**flags: Any) -> "ReadOptions":
    """From those of a command's flags that say how to read a file."""
    from pydantic import ValidationError

    from ...integration.formats import ReadOptions
    from ..errors import RiffleError

    given = {name: flags[name] for name in ReadOptions.model_fields.keys() & flags.keys()}
    try:
        return ReadOptions(**given)
    except ValidationError:
        raise RiffleError(f"--separator cannot be {given['separator']!r}. Give one character, or 'tab'.") from None


def changes(assignments: list[str] | None, **flags: Any) -> dict[str, Any]:
    """The settings of `--set`, under those that have a flag of their own."""
    from ..settings import parse_assignments

    return parse_assignments(assignments or []) | {name: value for name, value in flags.items() if value is not None}


def check_one_budget(count: int | None, words: int | None, *, required: bool = False) -> None:
    from ..errors import RiffleError

    if (count and words) or (required and not count and not words):
        raise RiffleError("Give one budget: either --count N or --words N.")
