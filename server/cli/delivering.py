"""Files out: deliveries and exports."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from ..wording import counted, headline, ranges
from .options import Name, NameOrGroup
from .output import say, tell, tell_kept

if TYPE_CHECKING:
    from ..actions.delivering.report import Delivery

commands = Typer()

MOST_PROBLEMS = 50
NEEDS_A_CHECK = 3
"""The exit status of `deliver --strict`. A mistake's is 1, and a wrong flag's 2."""


@commands.command()
def deliver(
    name: NameOrGroup,
    out: Annotated[Path, Option("--out", help="The file to write, or with --all the folder.")],
    document: Annotated[
        str | None, Argument(metavar="[IMPORT]", help="The file's path or name, or its id in `riffle import list`.")
    ] = None,
    every: Annotated[bool, Option("--all", help="Deliver every current file, into a folder.")] = False,
    names: Annotated[
        str | None,
        Option(
            metavar="PATTERN",
            help="With --all, where each file goes. It can use {dir}, {name}, {stem}, {ext} and {lang}.",
        ),
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Also write a JSON report of what was delivered.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Exit with status 3 if any text needs a person's check.")] = False,
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, help="Leave a text untranslated if the model's confidence in it is below this."),
    ] = None,
) -> None:
    """Write your files in the target language.

    Name one file, or give --all. Each keeps its format. Riffle uses people's translations where it has them, and
    the model's for the rest. Where the format allows it, the model's are marked.
    """
    from ..actions import documents
    from ..actions.overwriting import keeping_old
    from ..errors import RiffleError
    from .groups import open_projects
    from .opening import inline_loop

    if every == (document is not None) or (names and not every):
        raise RiffleError("Name one file, or give --all. Only --all takes --names.")
    workspace, projects = open_projects(name)
    if document is not None and len(projects) > 1:
        raise RiffleError(f"{name} is a group. Deliver it with --all, or name one project, such as {projects[0].name}.")
    if report and (report.is_dir() or report.resolve() == out.resolve()):
        raise RiffleError(f"--report needs a file of its own, and {report} is not one. Name one such as report.json.")
    with inline_loop(workspace) as loop:
        if document is None:
            delivery = documents.deliver_all(loop, projects, out, names, min_confidence, report=report)
        else:
            delivery = documents.deliver_one(loop, projects[0], document, out, min_confidence)
    _show(delivery, out, every)
    if report:
        report.parent.mkdir(parents=True, exist_ok=True)
        with keeping_old(workspace.db, report) as (path, kept):
            path.write_text(delivery.model_dump_json(indent=2) + "\n", "utf-8")
        tell_kept(kept)
    if strict and delivery.to_check:
        tell(f"The files are written, but {counted(delivery.to_check, 'row')} must be checked.")
        sys.exit(NEEDS_A_CHECK)


@commands.command()
def export(
    name: Name,
    what: Annotated[
        Literal["pool", "labeled", "dev", "test", "background", "synthetic", "memory", "model"],
        Argument(case_sensitive=False, help="What to write, as explained above."),
    ],
    out: Annotated[Path, Option("--out", help="A file, whose extension sets the format; for a model, a folder.")],
    model_format: Annotated[
        Literal["transformers", "ctranslate2"],
        Option("--format", case_sensitive=False, help="The format of an exported model."),
    ] = "transformers",
) -> None:
    """Write out a project's text, or its trained model.

    'pool' is the text that still has no finished translation. 'labeled' is the translations to train on, the paid
    ones included. 'memory' is all the translations, with their origins. 'dev', 'test' and 'background' are the sets
    of those names (see `riffle add --help`), and 'synthetic' is the pairs that back-translation made. 'model' is
    the model in use, with a card that describes it.

    To get your own files back translated, use `riffle deliver`.
    """
    from ..actions import exports
    from ..actions.overwriting import keeping_old
    from .opening import inline_loop, open_project

    workspace, project = open_project(name)
    if what != "model":
        with keeping_old(workspace.db, out) as (path, kept):
            count = exports.export_text(workspace.db, project, what, path)
        say(f"Wrote {counted(count, 'segment')} to {out}.")
        return tell_kept(kept)
    with inline_loop(workspace) as loop:
        notices = exports.export_model(loop, project, out, model_format)
    tell(*notices)
    say(f"Wrote the model and its card to {out}.")


def _show(delivery: "Delivery", out: Path, is_tree: bool) -> None:
    written = f"{counted(len(delivery.files), 'file')} to {out}" if is_tree else out
    to_check = f" To check: {delivery.to_check:,}." if delivery.to_check else ""
    if delivery.people_share is not None:
        say(headline(delivery.expected_chrf, delivery.people_share))
    say(f"Wrote {written}: {delivery.human:,} translated by people, {delivery.machine:,} by the model.{to_check}")
    if unsure := sum(file.untranslated for file in delivery.files if not file.people_only):
        say(f"Left {counted(unsure, 'unit')} untranslated, as the model was not sure enough.")
    say(*(f"Left out {file.path}: {file.reason}." for file in delivery.left_out))
    remarks = []
    for file in delivery.files:
        where = f"{file.out}: " if is_tree else ""
        if file.machine_rows and file.out.lower().endswith(".txt"):
            remarks.append(f"{where}Plain text has no marks. The model's lines are: {ranges(file.machine_rows)}.")
        if file.untranslated_rows:
            remarks.append(f"{where}These rows are untranslated: {ranges(file.untranslated_rows)}.")
        problems = dict.fromkeys(file.problems)  # A plural's forms share a row.
        remarks += [f"{where}Check row {row}: {text}" if row else f"{where}Note: {text}" for row, text in problems]
    shown = remarks[:MOST_PROBLEMS] if is_tree else remarks
    say(*shown, *[f"There are {len(remarks) - len(shown):,} more. --report FILE lists them all."] * (shown != remarks))
    folder = out if is_tree else out.parent
    tell_kept({folder / file.out: Path(file.kept_as) for file in delivery.files if file.kept_as})
