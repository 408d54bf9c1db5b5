"""Commands that need no server, and all but `translate NAME` no project."""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from ...training.progress import Progress
from . import options
from .options import Assignments, Count, Encoding, Model, Seed, Shuffles, SourceLang, TargetLang, Words
from .output import progress_bar, say, show_table, tell

if TYPE_CHECKING:
    from ..translation.pipeline import Suggestion

commands = Typer()

Pool = Annotated[Path, Argument(metavar="POOL", help="A file of sentences to pick from.")]
Dev = Annotated[
    Path, Option(metavar="FILE", help="Translations that are not trained on, and on which the best model is chosen.")
]
Labeled = Annotated[Path | None, Option(metavar="FILE", help="The translations that you have already.")]

TRANSLATED_AT_ONCE = 2000


@commands.command()
def select(
    pool: Pool,
    strategy: Annotated[str | None, Option(metavar="S", help="The way of picking. [default: term-coverage]")] = None,
    count: Count = None,
    words: Words = None,
    labeled: Labeled = None,
    aim: Annotated[Path | None, Option(metavar="FILE", help="A sample of the text that matters most.")] = None,
    explain: Annotated[
        bool, Option("--explain", help="Also print each one's rank, score and machine translation, between tabs.")
    ] = False,
    source_lang: SourceLang = None,
    target_lang: TargetLang = None,
    model: Model = None,
    seed: Seed = None,
    assignments: Assignments = None,
    encoding: Encoding = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    header: options.Header = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    split_sentences: options.SplitSentences = False,
) -> None:
    """Print a file's sentences most worth translating.

    The best come first. It needs no project. Say how much to pick with --words or --count.
    """
    from ...selection import Budget
    from ..standalone.selecting import select_from
    from ..standalone.setup import set_up

    options.check_one_budget(count, words, required=True)
    changes = options.changes(assignments, seed=seed, strategy=strategy)
    setup = set_up(model, source_lang, target_lang, changes, tell, options.read_options(**locals()))
    with progress_bar() as progress:
        files = {"labeled_file": labeled, "aim_file": aim}
        picks = select_from(setup, pool, Budget(count, words), with_drafts=explain, progress=progress, **files)
    if explain:
        print("rank\tscore\tsource\tdraft")
    for pick in picks:
        score = "" if pick.score is None else f"{pick.score:.6g}"
        print(f"{pick.rank}\t{score}\t{pick.source}\t{_one_line(pick.draft or '')}" if explain else pick.source)


@commands.command()
def train(
    labeled: Annotated[
        Path, Argument(metavar="LABELED", help="A file of sentences and their translations, to train on.")
    ],
    dev: Dev,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, for the model and result.json.")],
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Other translations, on which the chosen model's score is reported.")
    ] = None,
    shuffles: Shuffles = None,
    source_lang: SourceLang = None,
    target_lang: TargetLang = None,
    model: Model = None,
    seed: Seed = None,
    assignments: Assignments = None,
    encoding: Encoding = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    header: options.Header = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
) -> None:
    """Train a model on a file, without a project.

    It learns the translations in several orders, and keeps the model that does best on those in --dev. To train a
    project's model, use `riffle project train`.
    """
    from ..standalone.setup import set_up
    from ..standalone.training import train_from

    changes = options.changes(assignments, seed=seed, shuffles=shuffles)
    setup = set_up(model, source_lang, target_lang, changes, tell, options.read_options(**locals()))
    with progress_bar() as progress:
        result = train_from(setup, labeled, dev, test, out, progress)
    columns = ["name", "seed", "status", "dev_chrf", "chosen"]
    show_table(columns, ([candidate[name] for name in columns] for candidate in result["candidates"]))
    on_test = "" if result["test_chrf"] is None else f", test chrF++ {result['test_chrf']:.2f}"
    scores = f"dev chrF++ {result['dev_chrf']:.2f}{on_test}"
    if result["promoted"]:
        say(f"Wrote {out}: {scores}. The base model had {result['base_dev_chrf']:.2f} on dev.")
    else:
        say(f"No candidate beat the base model on dev, so {out} holds the base model: {scores}.")


@commands.command()
def translate(
    model: Annotated[
        str, Argument(metavar="NAME_OR_DIR", help="A project, a model's folder, or a model's Hugging Face name.")
    ],
    source_lang: SourceLang = None,
    target_lang: TargetLang = None,
    assignments: Assignments = None,
    as_json: Annotated[
        bool, Option("--json", help="Print JSON for each line, with its origin, confidence and problems.")
    ] = False,
) -> None:
    """Translate lines from standard input.

    It prints one line for each. If you name a project, people's translations are used where it has any, and its
    model translates the rest.
    """
    translate_lines = _translator(model, source_lang, target_lang, options.changes(assignments))
    lines, number = _stdin_lines(), 0
    while sources := list(islice(lines, 1 if sys.stdin.isatty() else TRANSLATED_AT_ONCE)):
        with progress_bar() as progress:
            suggestions = translate_lines(sources, progress)
        for source, suggestion in zip(sources, suggestions, strict=True):
            number += 1
            if as_json:
                print(json.dumps({"source": source} | asdict(suggestion), ensure_ascii=False))
            else:
                print(_one_line(suggestion.text))
                tell(*(f"Check line {number}: {problem}" for problem in suggestion.problems))
        sys.stdout.flush()


def _translator(
    model: str, source_lang: str | None, target_lang: str | None, changes: dict[str, Any]
) -> "Callable[[list[str], Progress], list[Suggestion]]":
    from ...training.decoding.settings import DecodeSettings
    from ...training.models.spec import hosted_name
    from ..actions.translating import translate
    from ..errors import RiffleError
    from ..jobs.runner import InlineRunner
    from ..loop.context import Loop
    from ..settings import merge, resolve
    from ..standalone.setup import set_up
    from ..standalone.training import saved_decoding
    from ..standalone.translating import hosted_translator, translate_with
    from .opening import open_project, open_workspace

    if hosted_name(model):
        return hosted_translator(open_workspace(create=True), set_up(model, source_lang, target_lang, changes, tell))
    if "/" in model or Path(model, "config.json").is_file() or (source_lang and target_lang and not _is_project(model)):
        setup = set_up(model, source_lang, target_lang, saved_decoding(Path(model)) | changes, tell)
        return partial(translate_with, setup.checked_spec(), setup.settings.only(DecodeSettings))
    workspace, project = open_project(model)
    if source_lang not in (None, project.source_lang) or target_lang not in (None, project.target_lang):
        raise RiffleError(f"{model} translates {project.source_lang} to {project.target_lang}. Name no languages.")
    project = replace(project, settings=resolve(merge(project.overrides, changes)))
    return lambda sources, progress: translate(
        Loop(workspace, InlineRunner(), progress=progress, shows_jobs=False), project, sources
    )


def _is_project(name: str) -> bool:
    from ..errors import NotFound
    from .opening import open_project

    try:
        return bool(open_project(name))
    except NotFound:
        return False


def _stdin_lines() -> Iterator[str]:
    from ..errors import RiffleError
    from ..text import normalize

    try:
        with open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False) as stdin:
            yield from map(normalize, stdin)
    except UnicodeDecodeError:
        raise RiffleError("The input is not UTF-8 text. Convert it first, for example with iconv.") from None


def _one_line(text: str) -> str:
    return " ".join(text.split())
