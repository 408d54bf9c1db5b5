"""`riffle audition`, and changing a project's base model."""

import shlex
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from .options import AsJson, Name
from .output import fail, say, show_json, show_table, tell

if TYPE_CHECKING:
    from ..reports.auditions import Audition, Difference

commands, project = Typer(), Typer()


@commands.command()
def audition(
    name: Name,
    models: Annotated[
        list[str] | None,
        Argument(metavar="[MODEL]...", help="The models to try. By default, Riffle proposes some for the languages."),
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Allow a download of 500 MB or more.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare models on the project's own translations.

    Each model is scored before and after a short training. The score, chrF++, runs from 0 to 100 and says how close
    a model's text is to people's. The project keeps its model until you change it with `riffle project base`.
    """
    from ..actions import auditions
    from ..loop.models.auditioning import sample
    from ..reports.auditions import ranked
    from .opening import inline_loop, open_project

    workspace, found = open_project(name)
    sample(workspace.db, found)  # Too few translations are refused before the hub is asked.
    listed = auditions.candidates(found, models or [], may_download=yes, consent="add --yes")
    with inline_loop(workspace) as loop:
        report = ranked(found, auditions.audition(loop, found, listed))
    if as_json:
        show_json(report)
    else:
        _show(report)
    if all(each.problem for each in report.models):
        fail("No model could be tried.")
    if report.recommended not in (None, found.model):
        tell(f"To change to it: {shlex.join(['riffle', 'project', 'base', found.name, str(report.recommended)])}")


@project.command()
def base(
    name: Name,
    model: Annotated[
        str,
        Argument(metavar="MODEL", help="A name on the Hugging Face hub, a folder, or openai:NAME for a hosted model."),
    ],
) -> None:
    """Change the model that the project's training starts from.

    Every translation is kept, and the new model learns from them. It takes over only if it scores better than the
    model in use, on sentences that neither has learned.
    """
    from ..actions.bases import change_base
    from .opening import open_project, train_unless_served

    workspace, found = open_project(name)
    asked = change_base(workspace.db, found, model)
    tell(*asked.notices)
    say(asked.message)
    if asked.will_train:
        train_unless_served(workspace, found)


def _show(report: "Audition") -> None:
    from ..wording import counted, size_in_bytes

    rows = (
        [
            each.model + " (base)" * each.is_base,
            *(None if chrf is None else f"{chrf:.1f}" for chrf in (each.before_chrf, each.after_chrf)),
            _with_interval(each.gain),
            _with_interval(each.against_best),
            each.words_per_second and f"{each.words_per_second:,.1f}",
            each.training_seconds and f"{each.training_seconds:,.0f} s",
            each.weights and size_in_bytes(4 * each.weights),
            each.licence + " (non-commercial)" * each.non_commercial,
        ]
        for each in report.models
    )
    show_table(["model", "before", "after", "gain", "against the best", "words/s", "tuning", "size", "licence"], rows)
    scored, learned = counted(report.scored_pairs, "sentence"), counted(report.learned_pairs, "pair")
    say(f"chrF++ on {scored}, before and after learning {learned}, with 95% paired intervals.", report.verdict)
    for each in report.models:
        tell(*(f"{each.model}: {note}" for note in filter(None, [each.problem, *each.notices])))


def _with_interval(difference: "Difference | None") -> str | None:
    return difference and f"{difference.chrf:+.1f} ({difference.low:+.1f} to {difference.high:+.1f})"
