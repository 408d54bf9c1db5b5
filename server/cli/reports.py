"""Commands that only show things."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ..wording import counted
from .options import AsJson, Name
from .output import as_setting, say, show_items, show_json, show_table

if TYPE_CHECKING:
    from ..reports.status import Status

commands = Typer()
project = Typer()


@commands.command()
def status(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="A project or a group. By default, all are listed.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what a project is doing or waiting for."""
    from ..errors import NotFound
    from ..reports.status import status
    from ..store import projects
    from .groups import open_projects
    from .opening import open_workspace

    if name is not None:
        workspace, found = open_projects(name)
        every = [status(workspace, each) for each in found]
        if as_json:
            return show_json(every if len(every) > 1 else every[0])
        return say(*(line for each in every for line in _status_lines(each)))
    try:
        workspace = open_workspace()
        every = [status(workspace, each) for each in projects.every(workspace.db)]
    except NotFound:
        every = []
    if not every and not as_json:
        return say("There are no projects yet. Create one with `riffle project create`, or check RIFFLE_HOME.")
    shown = [each for each in every if as_json or not each.archived]
    show_items(shown, as_json, "name", "source_lang", "target_lang", "state", "round", "activity")
    if len(shown) < len(every):
        say(f"Archived: {', '.join(each.name for each in every if each.archived)}.")


@commands.command()
def settings() -> None:
    """Explain every setting, and show its default."""
    from ..settings import GROUPS

    for title, group in GROUPS.items():
        say("", title)
        fields = group.model_fields.items()
        show_table(
            ["setting", "default", "meaning"], ([key, as_setting(f.default), f.description] for key, f in fields)
        )


@project.command()
def curve(
    name: Name,
    more_words: Annotated[int | None, Option(help="Forecast what this many more words should buy.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show how the model has improved with the words paid.

    It also forecasts what more words would bring. The scores are chrF++, from 0 to 100, which says how close the
    model's text is to people's. 'dev' and 'test' are sets of sentences that are kept out of training to measure
    with.
    """
    from ..reports.curve import curve
    from .opening import open_project

    workspace, found = open_project(name)
    drawn = curve(workspace.db, found, more_words)
    if as_json:
        return show_json(drawn)
    scores = "dev_chrf", "dev_low", "dev_high", "gain", "gain_low", "gain_high", "estimate", "test_chrf"
    show_items(drawn.points, False, "round", "sentences", "words", *scores)
    say(drawn.measuring, drawn.outlook)


@project.command()
def rounds(name: Name, as_json: AsJson = False) -> None:
    """Show each round's progress, words and scores.

    The champion is the model in use after the round. Its scores are chrF++, from 0 to 100, on sentences that are
    kept out of training: 'dev' to choose between models, and 'test' only to report.
    """
    from ..reports.rounds import list_rounds
    from .opening import open_project

    workspace, found = open_project(name)
    listed = list_rounds(workspace.db, found).items
    if as_json:
        return show_json(listed)
    show_table(
        ["round", "step", "words", "champion", "dev chrF++", "test chrF++"],
        (
            [one.number, one.step, one.words, one.champion_id, one.dev and one.dev.chrf, one.test and one.test.chrf]
            for one in reversed(listed)
        ),
    )


@project.command()
def trainings(name: Name, as_json: AsJson = False) -> None:
    """Show the models that each training tried.

    A training learns the same sentences in several orders, called shuffles, and also averages those models into a
    soup. The winner is promoted if it takes over from the champion, the model in use. 'dev chrF++' is a score from
    0 to 100 on sentences that were kept out of training.
    """
    from ..reports.rounds import list_trainings
    from .opening import open_project

    workspace, found = open_project(name)
    listed = list_trainings(workspace.db, found).items
    if as_json:
        return show_json(listed)
    show_table(
        ["round", "candidate", "seed", "status", "dev chrF++", "old champion", "winner", "promoted"],
        (
            [
                *(
                    " ".join(str(part) for part in (training.round, training.kind) if part not in (None, "round")),
                    one.name,
                    one.seed,
                    one.status,
                ),
                *(one.dev_chrf, training.old_champion_chrf, one.chosen, one.chosen and training.promoted),
            ]
            for training in reversed(listed)
            for one in training.candidates
        ),
    )


@project.command()
def events(name: Name, as_json: AsJson = False) -> None:
    """Show what has happened, newest first."""
    from ..reports.records import list_events
    from .opening import open_project

    workspace, found = open_project(name)
    show_items(list_events(workspace.db, found).items, as_json, "created_at", "kind", "message")


def _language_model_facts(status: "Status") -> dict[str, str]:
    facts = {}
    if hosting := status.hosting:
        held = f", of which {hosting.held_tokens:,} are an upper bound" if hosting.held_tokens else ""
        limit = "" if hosting.budget_tokens is None else f", of a budget of {hosting.budget_tokens:,}"
        facts["hosted"] = hosting.notice
        facts["tokens"] = f"{hosting.tokens:,} in {counted(hosting.requests, 'request')}{limit}{held}"
    if status.refining:
        facts["refining"] = status.refining
    return facts


def _status_lines(status: "Status") -> list[str]:
    spent, champion = status.spending, status.champion
    facts = {"state": f"{status.state}. {status.activity}"}
    if status.round is not None:
        facts["round"] = f"{status.round}, {status.step}: {status.batch_done} of {status.batch_tasks} tasks are in"
    for role in ("pool", "matched", "labeled", "memory", "dev", "test", "background"):
        if (amount := getattr(status, role)).segments or role in ("pool", "labeled"):
            facts[role] = f"{counted(amount.segments, 'segment')}, {counted(amount.words, 'word')}"
    limit = "" if spent.budget_words is None else f", of a budget of {spent.budget_words:,}"
    facts["words"] = f"{spent.paid_words:,} paid and {spent.open_words:,} out{limit}"
    if spent.paid_money is not None:
        limit = "" if spent.budget_money is None else f", of a budget of {spent.budget_money:,.2f}"
        facts["money"] = f"{spent.paid_money:,.2f} paid and {spent.open_money:,.2f} out{limit} {spent.currency}"
    if spent.unpaid_words:
        late = counted(spent.unpaid_words, "word")
        facts["unpaid"] = f"{late} of late work. Once budget is free for it: riffle batch pay {status.name}"
    if status.sent_back:
        facts["sent back"] = f"{status.sent_back:,} to do again, with the next: riffle batch export {status.name}"
    if champion:
        scores = {"estimated dev" if champion.dev_is_estimate else "dev": champion.dev, "test": champion.test}
        scored = "".join(f", {role} chrF++ {score.chrf:.1f}" for role, score in scores.items() if score)
        facts["champion"] = f"checkpoint {champion.id} ({champion.kind}){scored}"
    if status.next_model:
        facts["challenger"] = status.next_model
    if status.measuring.held_out or status.measuring.too_small:
        facts["measuring"] = status.measuring.note
    facts |= _language_model_facts(status)
    if status.suspects:
        facts["suspect"] = f"{status.suspects:,} held out of training. See: riffle suspect list {status.name}"
    if status.unused_translations:
        facts["files"] = (
            f"They hold {counted(status.unused_translations, 'finished translation')} that the pool still counts as "
            f"untranslated. To use them: riffle import reread {status.name}"
        )
    title = f"{status.name}: {status.source_lang} to {status.target_lang}, on {status.model}"
    return [title, *(f"  {name:<11}{fact}".rstrip() for name, fact in facts.items())]
