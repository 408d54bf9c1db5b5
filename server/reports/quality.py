"""How good the delivered files are expected to be, from what is stored. It runs no model."""

from dataclasses import dataclass
from itertools import cycle
from statistics import NormalDist

from pydantic import BaseModel, Field

from ...training.models.spec import hosted_name
from ..loop.forecast import LEVEL
from ..loop.models.estimating import characters
from ..loop.models.level_doubt import FIRST_LEVEL_DOUBT, MOST_MEASURED, level_doubt
from ..loop.work.valuing import SAMPLE
from ..store import checkpoints, estimates, predictions
from ..store.database import Database
from ..store.estimates import Estimate
from ..store.projects import Project
from ..wording import counted, headline
from .models import score_of
from .survey import Survey, survey

CANNOT_TELL = (
    "The model may not know this language, so its confidence means nothing until its text has been compared with "
    "people's. The first round will show."
)


class Quality(BaseModel):
    people_share: float | None = Field(description="Of the files' words, from 0 to 1. Texts to check count.")
    chrf: float | None = Field(
        description="The chrF++ that a delivery is expected to have, with people's finished text counted as right. "
        "None if Riffle cannot tell."
    )
    low: float | None = Field(description="With `high`, its 90% interval.")
    high: float | None
    basis: str = Field(description="What the figure rests on, or why there is none.")
    is_current: bool = Field(default=True, description="False if a quote would give a better estimate.")

    @property
    def headline(self) -> str:
        return "" if self.people_share is None else headline(self.chrf, self.people_share)


@dataclass(frozen=True)
class MachineText:
    """What is known of the model's text for the segments that wait."""

    estimates: dict[int, Estimate] | None
    """None if there is no telling."""
    level_doubt: float
    basis: str
    is_current: bool = True


def quality(db: Database, project: Project) -> Quality:
    found = survey(db, project)
    return quality_of(found, machine_text(db, project, found))


def quality_of(found: Survey, machine: MachineText) -> Quality:
    if not found.words:
        return Quality(people_share=None, chrf=None, low=None, high=None, basis="The project has no text to translate.")
    share = round(found.people_words / found.words, 4)
    unknown = Quality(
        people_share=share, chrf=None, low=None, high=None, basis=machine.basis, is_current=machine.is_current
    )
    if machine.estimates is None:
        return unknown
    total, error, by_model = found.finished_characters, 0.0, 0
    for segment_id, each in found.waiting.items():
        size, wrong = each.characters_and_error(estimate := machine.estimates[segment_id])
        total, error, by_model = total + size, error + wrong, by_model + estimate.characters * each.by_model
    chrf = 100 * (1 - error / max(total, 1))
    reach = 100 * NormalDist().inv_cdf((1 + LEVEL) / 2) * machine.level_doubt * by_model / max(total, 1)
    low, high = max(0, chrf - reach), min(100, chrf + reach)
    return unknown.model_copy(update={"chrf": round(chrf, 1), "low": round(low, 1), "high": round(high, 1)})


def machine_text(db: Database, project: Project, found: Survey) -> MachineText:
    checkpoint_id = estimates.latest_checkpoint(db, project.id, project.champion_id)
    known = estimates.of_checkpoint(db, project.id, checkpoint_id)
    if not any(each.by_model for each in found.waiting.values()):
        return MachineText(_spread(found, {}, [0]), 0, "None of the text is the model's.")
    lineage = checkpoints.lineage(db, project.champion_id)
    is_fresh = checkpoint_id == project.champion_id or (checkpoint_id is None and len(lineage) == 1)
    dev = score_of(db, checkpoints.measurable(db, project, lineage[0]).dev_score_id) if lineage else None
    if dev and not (known and is_fresh):
        basis = "The model's text is counted at its held-out score, until it is estimated on the files themselves."
        return MachineText(_spread(found, {}, [dev.chrf / 100]), FIRST_LEVEL_DOUBT / 2, basis, is_current=False)
    if not known:
        return MachineText(None, 0, "The model's text has not been estimated yet.", is_current=False)
    if (doubt := level_doubt(db, project)) is None:
        return MachineText(None, 0, CANNOT_TELL)
    measured = len(predictions.outcomes(db, project.id, project.champion_id or 0, MOST_MEASURED))
    grounds = "the model's confidence"
    if hosted_name(project.model):
        grounds = "a guess from the sources alone (asking a hosted model would cost tokens)"
    basis = f"It rests on {grounds}, " + (
        f"checked against {'at least ' * (measured == MOST_MEASURED)}{counted(measured, 'translation')} by people."
        if measured
        else "which has not been checked against people's translations in this project yet."
    )
    basis += "" if is_fresh else " It was made for an earlier model."
    spread = _spread(found, known, [each.confidence for each in known.values()])
    if least := project.settings.min_confidence:
        basis += f" Text with a confidence below {least:g} is left untranslated, and counts as wrong."
        spread |= {at: Estimate(each.characters, 0) for at, each in spread.items() if each.confidence < least}
    return MachineText(spread, doubt, basis, is_fresh and _is_sampled(found, known))


def _is_sampled(found: Survey, known: dict[int, Estimate]) -> bool:
    """Not if text has been added that a quote would have the model translate."""
    for_sale = (segment_id for segment_id, each in found.waiting.items() if each.by_model and each.state == "free")
    return len(known) >= SAMPLE or all(segment_id in known for segment_id in for_sale)


def _spread(found: Survey, known: dict[int, Estimate], confidences: list[float]) -> dict[int, Estimate]:
    """A segment that was not estimated gets one of the confidences in turn, which keeps their spread."""
    both = [
        (known[segment_id].characters, characters(found.waiting[segment_id].text))
        for segment_id in known.keys() & found.waiting.keys()
    ]
    ratio = sum(target for target, _ in both) / sum(source for _, source in both) if both else 1.0
    drawn = cycle(confidences)
    return {
        segment_id: known.get(segment_id) or Estimate(round(ratio * characters(each.text)), next(drawn))
        for segment_id, each in found.waiting.items()
    }
