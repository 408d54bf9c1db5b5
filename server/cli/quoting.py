"""`riffle quote`: what translating the files takes, before anything is spent."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from ..wording import counted, percent
from .options import AsJson, NameOrGroup
from .output import say, show_json, show_table

if TYPE_CHECKING:
    from ..reports.quote import Quote, Words

commands = Typer()

COLUMNS = ("words", "finished", "repeated", "matched", "new")


@commands.command()
def quote(
    name: NameOrGroup,
    words: Annotated[
        list[int] | None,
        Option(min=0, metavar="N", help="Forecast the quality if you pay for this many more words. You can repeat it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what your files will cost, and the quality to expect.

    It counts each file's words, prices translating all of them by hand, and forecasts the quality at several
    budgets. No work is ordered.

    Quality is given as chrF++, a score from 0 to 100 for how close the text is to what a translator would write.
    """
    from ..reports.quote import quote
    from .groups import open_projects
    from .opening import inline_loop

    workspace, projects = open_projects(name)
    with inline_loop(workspace) as loop:
        quotes = [quote(loop, project, words or ()) for project in projects]
    if as_json:
        return show_json(quotes if len(quotes) > 1 else quotes[0])
    for each in quotes:
        say(*[f"{each.project}:"] * (len(quotes) > 1))
        _show(each)


def _show(quoted: "Quote") -> None:
    total, now = quoted.total, quoted.now
    cost = [] if total.cost is None else [f"cost {quoted.currency}".strip()]

    def cells(words: "Words") -> list[str]:
        return [*(f"{getattr(words, column):,}" for column in COLUMNS), *(f"{words.cost:,.2f}" for _ in cost)]

    rows = [[file.file, *cells(file), "" if file.priority == "normal" else file.priority] for file in quoted.files]
    show_table(["file", *COLUMNS, *cost, "priority"], rows + [["all", *cells(total), ""]] * (len(rows) > 1))
    price = " Set rate_per_word to see the cost." if total.cost is None else ""
    amount = "" if total.cost is None else f", which cost {total.cost:,.2f} {quoted.currency}".rstrip()
    ordered = f" Of those, {total.ordered:,} are ordered already." if total.ordered else ""
    say("", f"All by hand: {counted(total.new, 'word')}{amount}.{ordered}{price}", f"Now: {now.headline} {now.basis}")
    if quoted.budgets:
        say("")
        show_table(
            ["more words", *cost, "by people", "expected chrF++", "90% interval", ""],
            (
                [
                    f"{each.words:,}",
                    *(f"{each.cost:,.2f}" for _ in cost),
                    percent(each.people_share),
                    "cannot tell" if each.chrf is None else f"{each.chrf:.0f}",
                    "" if each.chrf is None else f"{each.low:.0f} to {each.high:.0f}",
                    "your budget" * each.is_the_budget,
                ]
                for each in quoted.budgets
            ),
        )
