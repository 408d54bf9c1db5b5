"""What a project is doing, and what it has. Quick whatever the project's size."""

from pydantic import BaseModel, Field

from ..loop import readiness
from ..loop.work import budget
from ..store import checkpoints, imports, pay, rounds, segments, studio_links, tasks, versions
from ..store.database import Database
from ..store.projects import Project, State
from ..store.rounds import Step
from ..workspace import Workspace
from .activity import activity, job_progress
from .hosting import Hosting, hosting, refining_state
from .measuring import Measuring, measuring
from .models import CheckpointInfo, describe


class Amount(BaseModel):
    segments: int
    words: int


class JobProgress(BaseModel):
    stage: str
    done: int
    total: int = Field(description="0 if it is not known.")


class Spending(BaseModel):
    """Words are those translated, the dev and test sets' included. Money also covers reviewing."""

    paid_words: int
    open_words: int = Field(description="Out with translators or in reserve, and so held against the budget.")
    unpaid_words: int = Field(description="Late work that is stored, and that no budget was free for.")
    budget_words: int | None
    paid_money: float | None = Field(description="In whole hundredths, as is `open_money`. None with no rate.")
    open_money: float | None
    budget_money: float | None
    currency: str


class Status(BaseModel):
    name: str
    group: str | None = Field(description="The name that it shares with its siblings in other languages.")
    source_lang: str
    target_lang: str
    model: str
    next_model: str | None = Field(description="The base model that is about to challenge the champion.")
    state: State
    archived: bool
    activity: str = Field(description="A sentence on what it is doing or waiting for.")
    served: bool = Field(description="Whether a server runs on the workspace.")
    studio_problem: str | None
    studio_projects: dict[str, int] = Field(description="The ids of its `translate` and `review` projects there.")
    progress: JobProgress | None
    round: int | None
    step: Step | None
    batch_tasks: int
    batch_done: int
    pool: Amount = Field(description="All that is still to be bought.")
    selectable: Amount = Field(description="The part of the pool that is not out with translators or set aside.")
    matched: Amount = Field(description="What is not bought, as it has an exact or an adapted match to check.")
    labeled: Amount
    dev: Amount
    test: Amount
    background: Amount
    memory: Amount = Field(description="Pairs that are only matched.")
    measuring: Measuring
    suspects: int
    sent_back: int = Field(description="Tasks that wait for the next export of a sheet, to be done again.")
    unused_translations: int = Field(
        description="Finished translations that an older Riffle read as untranslated. Rereading puts them to use."
    )
    spending: Spending
    champion: CheckpointInfo | None
    hosting: Hosting | None = Field(description="None if it has never sent text to a hosted model, and will not.")
    refining: str | None = Field(description="A sentence on whether `refine_model` is in use.")


def status(workspace: Workspace, project: Project) -> Status:
    db, round, served = workspace.db, rounds.latest(workspace.db, project.id), workspace.is_served()
    batch = readiness.batch_progress(db, project, round) if round else tasks.RoundProgress()
    progress = job_progress(workspace, project, served)
    sizes = segments.sizes(db, project.id)
    links = studio_links.every(db, project.id)
    lineage = checkpoints.lineage(db, project.champion_id)

    def amount(role: str, *states: str) -> Amount:
        found = [sizes.get((role, state), segments.Size()) for state in states]
        return Amount(segments=sum(size.segments for size in found), words=sum(size.words for size in found))

    return Status(
        name=project.name,
        group=project.group_name,
        source_lang=project.source_lang,
        target_lang=project.target_lang,
        model=project.model,
        next_model=project.next_model,
        state=project.state,
        archived=bool(project.archived_at),
        activity=activity(workspace, project, round, served),
        served=served,
        studio_problem=project.studio_problem or None if served else None,
        studio_projects={screen: link.studio_id for screen, link in links.items()},
        progress=JobProgress(**progress) if progress else None,
        round=round.number if round else None,
        step=round.step if round else None,
        batch_tasks=batch.tasks,
        batch_done=batch.done,
        pool=amount("pool", "free", "taken", "set_aside"),
        selectable=amount("pool", "free"),
        matched=amount("pool", "matched"),
        labeled=amount("pool", "translated"),
        dev=amount("dev", "translated"),
        test=amount("test", "translated"),
        background=amount("background", "translated"),
        memory=amount("memory", "translated"),
        unused_translations=imports.unused_translations(db, project.id),
        measuring=measuring(db, project),
        suspects=versions.count_suspects(db, project.id),
        sent_back=len(tasks.waiting_for_a_sheet(db, project.id)),
        spending=spending(db, project),
        champion=describe(db, project, lineage[0]) if lineage else None,
        hosting=hosting(workspace, project),
        refining=refining_state(workspace, project),
    )


def spending(db: Database, project: Project) -> Spending:
    ledger, settings = budget.ledger(db, project), project.settings
    has_rate = any(budget.usual_rate(settings, kind) is not None for kind in ("translate", "review"))
    has_money = has_rate or ledger.paid_money or ledger.open_money
    return Spending(
        paid_words=ledger.paid_words,
        open_words=ledger.open_words,
        unpaid_words=pay.unpaid_words(db, project.id),
        budget_words=settings.budget_words,
        paid_money=budget.rounded(ledger.paid_money) / budget.MILLION if has_money else None,
        open_money=budget.rounded(ledger.open_money) / budget.MILLION if has_money else None,
        budget_money=settings.budget_money,
        currency=settings.currency,
    )
