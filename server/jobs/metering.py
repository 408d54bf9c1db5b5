"""Sends a prompt to a hosted model, counts its tokens, and never lets them pass `budget_tokens`."""

import threading
import time
from dataclasses import dataclass
from pathlib import Path

from ...integration.hosted.errors import HostedError, HostedUnavailable
from ...integration.hosted.records import Completion, Rejection, Usage
from ...training.prompting.chat import Prompt, Reply, certainty_of
from ..environment import Environment
from ..errors import OutOfTokens
from ..store import projects, token_use
from ..store.token_use import NO_PROJECT, TokenUse
from ..workspace import Workspace

ATTEMPTS = 5
LONGEST_WAIT = 60
"""In seconds. If a server asks for more, the job ends, and its step is taken again later."""
TEMPLATE_TOKENS, TURN_TOKENS = 128, 8
"""What a server's chat template may add to a prompt, and to each of its messages."""
LEAST_LOG_PROBABILITY = -30.0


@dataclass(frozen=True)
class Account:
    """Where a job's replies are kept and its tokens are counted."""

    home: Path
    project_id: int
    budget_tokens: int | None
    """A project's stored setting holds too, so lowering it stops a job that is under way."""


def _most_tokens_of(prompt: Prompt) -> int:
    """The model's tokenizer is not known, but no token is shorter than a byte."""
    return TEMPLATE_TOKENS + sum(TURN_TOKENS + len(text.encode()) for _, text in prompt.messages) + prompt.most_tokens


class Meter:
    """Before a request goes out, the most that it can use is held against the budget. The server's count replaces that.

    So a request that times out, or whose process is killed, stays counted. Several threads may use one meter.
    """

    def __init__(self, workspace: Workspace, account: Account, model: str, environment: Environment) -> None:
        from ...integration.hosted.client import HostedClient  # The client is slow to import.

        self._workspace, self._account, self._model = workspace, account, model
        url, key, host = environment.hosted_url(), environment.openai_api_key, environment.hosted_host or ""
        self._client = HostedClient(model, url, key, environment.riffle_hosted_seconds, host)
        self._first_wait = environment.riffle_retry_seconds / 30
        self._under_way, self._settled = 0, threading.Condition()

    def close(self) -> None:
        self._client.close()

    def reply(self, prompt: Prompt) -> Reply:
        for attempt in range(ATTEMPTS - 1):
            try:
                return self._attempt(prompt)
            except HostedUnavailable as error:
                if error.retry_after > LONGEST_WAIT:
                    raise
                time.sleep(max(self._first_wait * 2**attempt, error.retry_after))
        return self._attempt(prompt)

    def _attempt(self, prompt: Prompt) -> Reply:
        self._hold(held := _most_tokens_of(prompt))
        change = TokenUse(requests=1)
        try:
            answer = self._client.complete(prompt.messages, prompt.most_tokens)
            if isinstance(answer, Rejection):
                change = TokenUse(held_tokens=-held)
                return Reply("", "too long" if answer.is_too_long else "refused")
            if (usage := answer.usage or Usage()).prompt_tokens:
                change = TokenUse(1, usage.prompt_tokens, usage.completion_tokens, -held)
            return _reply_in(answer)
        except HostedError as error:
            change = change if error.may_be_billed else TokenUse(held_tokens=-held)
            raise
        finally:
            with self._settled:
                self._under_way -= 1
                self._settled.notify_all()
                token_use.add(self._workspace.db, self._account.project_id, self._model, change)

    def _hold(self, tokens: int) -> None:
        db, project_id = self._workspace.db, self._account.project_id
        with self._settled:
            while True:
                with db.write():
                    budget, used = self._budget(), token_use.of_project(db, project_id).total
                    if budget is None or used + tokens <= budget:
                        token_use.add(db, project_id, self._model, TokenUse(held_tokens=tokens))
                        break
                if not self._under_way:
                    raise OutOfTokens(
                        f"{max(0, budget - used):,} tokens are left of budget_tokens, and the next request to "
                        f"{self._model} could take {tokens:,}. Raise budget_tokens. The replies so far are kept."
                    )
                self._settled.wait()  # Those under way will give back most of what they hold.
            self._under_way += 1

    def _budget(self) -> int | None:
        project_id, budgets = self._account.project_id, [self._account.budget_tokens]
        if project_id != NO_PROJECT:
            budgets.append(projects.by_id(self._workspace.db, project_id).settings.budget_tokens)
        return min((budget for budget in budgets if budget is not None), default=None)


def _reply_in(completion: Completion) -> Reply:
    choice = completion.choices[0]
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply("", "refused")
    tokens = [
        (_bounded(token.logprob), [_bounded(other.logprob) for other in token.top_logprobs or ()])
        for token in (choice.logprobs and choice.logprobs.content) or ()
    ]
    ending = "cut off" if choice.finish_reason == "length" else "finished"
    return Reply(choice.message.content or "", ending, certainty_of(tokens))


def _bounded(log_probability: float | None) -> float:
    """Servers write a probability of 0 as null, or as -9999."""
    return LEAST_LOG_PROBABILITY if log_probability is None else min(0, max(LEAST_LOG_PROBABILITY, log_probability))
