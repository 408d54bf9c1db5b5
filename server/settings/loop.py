"""The settings of the rounds, the budget and the team."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from ..environment import WEB_ADDRESS
from ..languages import checked_tag
from .windows import parse_window

DEFAULT_ROUND_SENTENCES = 100
USUAL_TEST_SENTENCES = 100
MOST_SENTENCES = 100_000
MOST_WORDS = 2_000_000

Goal = Literal["documents", "model"]

PAPER: dict[str, Any] = {"goal": "model", "round_sentences": 100, "always_promote": True, "reserve_share": 0.0}


def _rate(description: str) -> Any:
    return Field(default=None, ge=0, le=1e6, description=description)


class _Group(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class RoundSettings(_Group):
    preset: Literal["default", "paper", "zhao"] = Field(
        default="default",
        description="The recipe of the ordering paper, or of Zhao et al. Other settings apply on top of it.",
    )
    goal: Goal | None = Field(
        default=None,
        description="What the budget is for: the best delivered files, or the best model. Unset, it is `documents` if "
        "the budget covers a tenth of the pool or a file has a priority.",
    )
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seeds the picks and the shuffles.")
    related_lang: str | None = Field(
        default=None, description="A language that the model has, from which to start a target language that it lacks."
    )
    round_sentences: int | None = Field(
        default=None,
        ge=1,
        le=MOST_SENTENCES,
        description="Sentences in a round's batch. If `round_words` is unset too, rounds are sized from the budget, "
        f"or have {DEFAULT_ROUND_SENTENCES} sentences if there is none.",
    )
    round_words: int | None = Field(default=None, ge=1, le=MOST_WORDS, description="Words in a round's batch.")
    pool_sample: int = Field(
        default=2_000_000,
        ge=10,
        description="A larger pool offers each round a fresh sample of about this many segments.",
    )
    dev_sentences: int | None = Field(
        default=None,
        ge=0,
        le=MOST_SENTENCES,
        description="Sentences bought as a dev set when none was added; unset, translations are held out for free.",
    )
    test_sentences: int | None = Field(
        default=None,
        ge=0,
        le=MOST_SENTENCES,
        description=f"Sentences bought as a test set; unset, {USUAL_TEST_SENTENCES} with a bought dev set.",
    )
    ready_share: float = Field(
        default=0.9, gt=0, le=1, description="Training may start with this share of a batch in, after the wait."
    )
    ready_wait_hours: float = Field(
        default=24, ge=0, le=10_000, description="How long after publishing an incomplete batch is waited for."
    )
    train_window: str | None = Field(
        default=None,
        description="Cron minutes in which training may start, in local time, such as `* 22-23,0-5 * * *`.",
    )
    reserve_share: float = Field(
        default=0.3, ge=0, le=1, description="The share of the next batch sent early, to be translated during training."
    )
    always_promote: bool = Field(
        default=False, description="Make each round's winner the champion, even with a lower dev score."
    )
    learn_memory: bool = Field(default=False, description="Also train on the pairs that were added as `memory`.")
    keep_checkpoints: int = Field(
        default=3, ge=0, le=1000, description="Earlier champions kept on disk, besides the champion and the base."
    )

    @property
    def sets_to_buy(self) -> tuple[int, int]:
        """The sentences of a dev and of a test set, for a project that was given no dev set."""
        if self.dev_sentences is None:
            return 0, self.test_sentences or 0
        test = USUAL_TEST_SENTENCES if self.test_sentences is None else self.test_sentences
        return self.dev_sentences, test if self.dev_sentences else 0

    @field_validator("related_lang")
    @classmethod
    def _is_a_tag(cls, tag: str | None) -> str | None:
        return tag and checked_tag(tag)

    @field_validator("train_window")
    @classmethod
    def _is_a_window(cls, window: str | None) -> str | None:
        if window is not None:
            parse_window(window)
        return window


class BackTranslationSettings(_Group):
    back_translation: Literal["off", "all", "active", "active++"] = Field(
        default="off", description="Learn from synthetic pairs after each round; it needs monolingual text."
    )
    reverse_model: str | None = Field(
        default=None, description="The model that the target-to-source direction starts from; unset, the base model."
    )
    synthetic_share: float = Field(
        default=0.25, gt=0, le=1, description="The share of the machine translations that `active` keeps."
    )
    synthetic_limit: int = Field(
        default=20_000, ge=0, description="Texts translated each way in a round, drawn by seed; 0 means all."
    )
    synthetic_epochs: int = Field(default=1, ge=1, le=1000, description="Passes over synthetic and human pairs.")


class BudgetSettings(_Group):
    budget_words: int | None = Field(default=None, ge=0, le=10**12, description="The most words to have translated.")
    budget_money: float | None = Field(
        default=None, ge=0, le=1e12, description="The most to spend on translating and reviewing; it needs a rate."
    )
    currency: str = Field(default="", max_length=16, description="Shown beside amounts.")
    rate_per_word: float | None = _rate("Pay for translating a source word.")
    rate_per_sentence: float | None = _rate("Pay for translating a sentence, on top of any rate per word.")
    review_rate_per_word: float | None = _rate("Pay for reviewing a source word.")
    review_rate_per_sentence: float | None = _rate("Pay for reviewing a sentence, on top of any rate per word.")
    rounds: int | None = Field(default=None, ge=0, le=100_000, description="Stop after this many rounds.")
    target_chrf: float | None = Field(default=None, gt=0, le=100, description="Stop at this dev chrF++.")
    plateau_rounds: int | None = Field(
        default=None, ge=1, le=1000, description="Stop when this many rounds together gain less than `plateau_gain`."
    )
    plateau_gain: float = Field(default=0.5, ge=0, le=100, description="The gain in dev chrF++ that is still progress.")

    @model_validator(mode="after")
    def _money_has_a_rate(self) -> Self:
        if self.budget_money is not None and self.rate_per_word is None and self.rate_per_sentence is None:
            raise ValueError("budget_money needs a rate: set rate_per_word or rate_per_sentence too")
        return self


class TeamSettings(_Group):
    use_studio: bool = Field(default=True, description="Send batches to Label Studio; off, rounds take sheets alone.")
    hold_suspects: bool = Field(
        default=True, description="Keep an answer that fails a check out of training until it is accepted."
    )
    review_share: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="Send this share of translations, and every suspect one, to review; unset, there is no review.",
    )
    reviewed_only: bool = Field(default=False, description="Review every translation, and train on reviewed work only.")
    second_share: float = Field(
        default=0, ge=0, le=1, description="The share of sentences translated twice, to show agreement."
    )
    offline_days: float = Field(
        default=14, gt=0, le=3650, description="Rows of a sheet that are not back by then return to the pool."
    )
    stall_hours: float = Field(
        default=72, gt=0, le=10_000, description="A round with no answer for this long is reported as stalled."
    )
    notify_url: str | None = Field(default=None, pattern=WEB_ADDRESS, description="Where events are posted as JSON.")
