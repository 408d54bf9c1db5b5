"""The learning curve, and what more words should buy."""

from dataclasses import asdict

from pydantic import BaseModel, Field

from ..errors import RiffleError
from ..loop.forecast import MIN_POINTS, Forecast, forecast
from ..loop.models.holding_out import can_measure
from ..loop.points import comparable, standing
from ..store import checkpoints, pay, rounds
from ..store.database import Database
from ..store.projects import Project
from .measuring import measuring
from .models import Score, score_of

MOST_WORDS = 10**9
ROUNDS_AHEAD = 2


class CurvePoint(BaseModel):
    round: int
    sentences: int = Field(description="Cumulative, as is `words`: what was paid for from the pool, for training.")
    words: int
    champion_id: int
    dev_chrf: float
    dev_low: float
    dev_high: float
    dev_segments: int
    signature: str
    test_chrf: float | None
    test_low: float | None
    test_high: float | None
    gain: float | None = Field(
        description="What the round added to dev chrF++, on the same sentences before and after."
    )
    gain_low: float | None = Field(description="With `gain_high`, a 95% paired-bootstrap interval.")
    gain_high: float | None
    estimate: bool = Field(description="A last run has learned the held-out text, so the dev score is its parent's.")


class Curve(BaseModel):
    base: Score | None = Field(description="The untrained model on dev. Round 0 adds imported and background pairs.")
    points: list[CurvePoint] = Field(
        description="The last has the present champion. Rounds whose model learned retracted work are left out."
    )
    evaluation_words: int = Field(description="Words paid for the dev and test sets, on top of the points' own.")
    forecast: Forecast | None = Field(description="Dev chrF++ at `words` in all, with a 90% interval.")
    measuring: str = Field(description="What the dev scores were taken on, and whether that is too little.")
    outlook: str = Field(description="The forecast as a sentence, or why there is none.")


def curve(db: Database, project: Project, more_words: int | None = None) -> Curve:
    """Unless `more_words` is given, the forecast looks two average rounds ahead."""
    rows = standing(db, project)
    points = [CurvePoint(**asdict(row)) for row in rows]
    if more_words is None:
        more_words = ROUNDS_AHEAD * points[-1].words // max(1, points[-1].round) if points else 0
    if not 0 <= more_words <= MOST_WORDS:
        raise RiffleError(f"A forecast looks 0 to {MOST_WORDS:,} words ahead, not {more_words:,}.")
    is_chained = bool(rows and rows[-1].on_held_out)
    may_fall = project.settings.always_promote or is_chained
    expected = forecast(comparable(rows), more_words, may_fall=may_fall)
    lineage = checkpoints.lineage(db, project.champion_id)
    outlook = (
        f"There are too few rounds to tell: a forecast needs {MIN_POINTS - 1} paid rounds on the same dev set, "
        "counted from the first that improves the model."
    )
    if project.requested == "rebuild":
        expected, outlook = None, "There is no forecast until the model is rebuilt."
    elif points and not can_measure(db, project):
        expected, outlook = None, "There is no forecast, as the dev set that these scores were taken on is gone."
    elif expected:
        outlook = (
            f"{more_words:,} more words should bring dev chrF++ to about {expected.chrf:.1f} "
            f"({expected.gain:+.1f}; 90% interval {expected.low:.1f} to {expected.high:.1f})."
        )
    base = score_of(db, lineage[-1].dev_score_id) if lineage else None
    return Curve(
        base=_on_curve(base, rows) if base and is_chained else base,
        measuring=measuring(db, project).note,
        points=points,
        evaluation_words=pay.paid_for(db, project.id, evaluation=True).words,
        forecast=expected,
        outlook=outlook,
    )


def _on_curve(base: Score, rows: list[rounds.Point]) -> Score:
    """A held-out set has changed since the base model was scored, so that score moves with the curve's first point."""
    first = rows[0]
    shift = first.dev_chrf - (first.gain or 0) - base.chrf if first.round == 0 and first.on_held_out else 0
    return base.model_copy(update={name: getattr(base, name) + shift for name in ("chrf", "low", "high")})
