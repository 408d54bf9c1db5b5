"""Experiments with a simulated translator."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from . import options
from .options import Assignments, Count, Encoding, Model, Seed, Shuffles, SourceLang, TargetLang, Words
from .output import progress_bar, say, show_table, tell

if TYPE_CHECKING:
    from ..lab.session import Materials

commands = Typer()


def _file(help: str) -> Any:
    return Option(metavar="FILE", help=help)


def _share(help: str) -> Any:
    return Option(metavar="SHARE", help=f"The share of tasks that the simulated translator {help}.")


Pool = Annotated[
    Path | None, Argument(metavar="POOL", help="A file of sentences to pick from, with their translations.")
]
Dev = Annotated[Path | None, _file("Translations on which each training's best model is chosen.")]
Test = Annotated[Path | None, _file("Translations on which the reported scores are taken. Without it, POOL is split.")]
Config = Annotated[Path | None, _file("A TOML file with any of these arguments. Flags override it.")]
Strategies = Annotated[
    list[str] | None,
    Option(
        "--strategy",
        metavar="S",
        help="A strategy's name, or MODULE:FUNCTION for your own. Repeat it to compare several.",
    ),
]
Seeds = Annotated[
    int | None, Option(help="How often to repeat each run, with seeds that count up from --seed. [default: 1]")
]
CutDown = Annotated[
    int | None, Option(metavar="N", help="Use a fixed sample of this many pairs, or split this many off POOL.")
]
RayAddress = Annotated[str | None, Option(metavar="HOST:PORT", help="Run on this Ray cluster.")]
Parallel = Annotated[int | None, Option(metavar="N", help="How many runs go at once. [default: 1]")]
OUT_HELP = "The folder for results.jsonl and report.html. Run the same command again to resume."


@commands.command()
def simulate(
    out: Annotated[Path, Option(metavar="DIR", help=OUT_HELP)],
    pool: Pool = None,
    dev: Dev = None,
    test: Test = None,
    config: Config = None,
    strategies: Strategies = None,
    arms: Annotated[
        list[str] | None,
        Option(
            "--arm", metavar="NAME:KEY=VALUE,...", help="A strategy with parameters, settings or a model of its own."
        ),
    ] = None,
    baseline: Annotated[
        str | None,
        Option(metavar="ARM", help="The strategy or arm that the others are compared with. [default: random]"),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        Option(
            "--metric",
            metavar="M",
            help="A score's name, or MODULE:FUNCTION. If you repeat it, the report goes by the first.",
        ),
    ] = None,
    rounds: Annotated[int | None, Option(metavar="R", help="How many rounds each run has. [default: 5]")] = None,
    count: Count = None,
    words: Words = None,
    shuffles: Shuffles = None,
    seeds: Seeds = None,
    labeled: Annotated[Path | None, _file("Translations that every run has from the start.")] = None,
    background: Annotated[Path | None, _file("Pairs from another domain, learned before round 1.")] = None,
    monolingual: Annotated[Path | None, _file("Target-language text, for back-translation.")] = None,
    skips: Annotated[float | None, _share("skips")] = None,
    errors: Annotated[float | None, _share("answers with words left out and a typo")] = None,
    accepted_drafts: Annotated[float | None, _share("answers with the model's draft")] = None,
    keep_models: Annotated[
        bool | None, Option("--keep-models/--no-keep-models", help="Keep each run's last model, to add rounds later.")
    ] = None,
    pool_size: CutDown = None,
    dev_size: CutDown = None,
    test_size: CutDown = None,
    ray_address: RayAddress = None,
    parallel: Parallel = None,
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
    """Compare ways of picking sentences, for research.

    It plays whole projects on a corpus that is already translated, whose translations stand in for a translator.
    Each way of picking is called a strategy. --words or --count is what each round may buy. The manual's page
    'Experiments' has an example.
    """
    materials = _gather("simulate", **locals())
    from ..lab.simulation import simulate

    with progress_bar() as progress:
        report = simulate(materials, out, progress)
    columns = ["arm", "seed", "round", "sentences", "words", "dev_chrf", "test_chrf"]
    more = list(report.rows[0].get("test_metrics", ()))
    show_table(
        columns + more,
        ([row[name] for name in columns] + [row["test_metrics"][name] for name in more] for row in report.rows),
    )
    say("", *report.findings, f"The report is {report.page}")


@commands.command()
def study(
    name: Annotated[
        Literal["subsets", "variance", "shuffles", "order-features", "failure-modes", "text"],
        Argument(metavar="STUDY", help="subsets, variance, shuffles, order-features, failure-modes or text."),
    ],
    pool: Pool = None,
    dev: Dev = None,
    test: Test = None,
    out: Annotated[Path | None, Option(metavar="DIR", help=OUT_HELP)] = None,
    project: Annotated[
        str | None, Option(metavar="NAME", help="For text and failure-modes: study this project in place of POOL.")
    ] = None,
    config: Config = None,
    subsets: Annotated[int | None, Option(metavar="G", help="How many random subsets of POOL to train on.")] = None,
    shuffles: Annotated[int | None, Option(metavar="N", help="How many orders of each subset to train on.")] = None,
    count: Annotated[
        list[int] | None,
        Option(metavar="K", help="How many pairs a subset has. For shuffles, you can repeat it. [default: 100]"),
    ] = None,
    words: Annotated[int | None, Option(help="For text: a budget in words, in place of --count.")] = None,
    strategies: Strategies = None,
    seeds: Seeds = None,
    batch_sizes: Annotated[
        list[int] | None,
        Option("--batch-size", metavar="N", help="For variance: a batch size to try. You can repeat it."),
    ] = None,
    learning_rates: Annotated[
        list[float] | None,
        Option("--learning-rate", metavar="RATE", help="For variance: a learning rate to try. You can repeat it."),
    ] = None,
    paraphrases: Annotated[Path | None, _file("For failure-modes: pairs of sources that mean the same.")] = None,
    word_lists: Annotated[
        list[Path] | None, Option("--word-list", metavar="FILE", help="For failure-modes: another language's words.")
    ] = None,
    pool_size: CutDown = None,
    dev_size: CutDown = None,
    test_size: CutDown = None,
    ray_address: RayAddress = None,
    parallel: Parallel = None,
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
    """Repeat a published study, for research.

    The studies ask how much the choice and the order of the training sentences matter. The manual's page
    'Experiments' describes each.
    """
    given = dict(locals())
    given["word_lists"] = word_lists and {path.name: path for path in word_lists}
    from ..errors import RiffleError
    from ..lab.studies import study

    if project is not None and name in ("text", "failure-modes") and not (pool or config or out):
        return _show_project(name, project)
    if project is not None or out is None:
        raise RiffleError("Give POOL and --out. For text and failure-modes, --project alone also works.")
    materials = _gather(name, **given)
    with progress_bar() as progress:
        report = study(name, materials, out, progress)
    say(*report.findings, f"The report is {report.page}")


def _gather(command: str, /, config: Path | None, assignments: list[str] | None, **flags: Any) -> "Materials":
    from ..lab.experiment import Experiment
    from ..lab.session import gather

    given = {
        name: value for name, value in flags.items() if name in Experiment.model_fields and value not in (None, [])
    }
    return gather(
        Experiment.read(config, command, settings=options.changes(assignments), **given),
        tell,
        needs_dev=command != "simulate",
    )


def _show_project(study: str, name: str) -> None:
    from ..reports import words
    from .opening import open_project

    workspace, project = open_project(name)
    found = (words.selected_text if study == "text" else words.champion_words)(workspace.db, project)
    if found is None:
        return say(f"{name} has no champion with a dev score yet.")
    facts = {
        name: (", ".join(map(str, value)) or "none") if isinstance(value, list) else value for name, value in found
    }
    fields = type(found).model_fields
    show_table(
        ["measure", "value", "meaning"],
        ([key.replace("_", " "), value, fields[key].description] for key, value in facts.items()),
    )
