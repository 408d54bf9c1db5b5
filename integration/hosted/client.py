"""One chat completion, through the official client. The caller retries, as it must count each attempt's tokens."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

import httpx
import openai
from pydantic import ValidationError

from .errors import HostedError, HostedUnavailable
from .records import Completion, Rejection

ALTERNATIVES = 5
"""How many of the likeliest tokens are asked for at each place."""

_TOO_LONG = re.compile(r"(?i)context.(length|size|window)|maximum (model )?length|too (long|many tokens)|max.model.len")
_FILTERED = re.compile(r"(?i)content.(filter|policy|management)|invalid_prompt")
_OPTIONAL = ("logprobs", "temperature", "max_tokens")
"""Some models refuse these. `max_tokens` then goes by its newer name, which older servers would ignore."""
_GATEWAY_TIMEOUTS = (504, 524)

Error = TypeVar("Error", bound=HostedError)


class HostedClient:
    """Several threads may use it at once. `host` is what messages call the server."""

    def __init__(self, model: str, url: str, key: str | None, seconds: float, host: str) -> None:
        self._model, self._key, self._seconds = model, (key or "").strip(), seconds
        self._subject = f"{model} at {host}"
        self._refused: set[str] = set()
        if not (self._key.isascii() and self._key.isprintable()):
            raise HostedError("OPENAI_API_KEY has characters that no key has. Copy it again.")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",  # The client needs one, and a local server does not.
            timeout=httpx.Timeout(seconds, connect=min(seconds, 10)),
            max_retries=0,
            # A redirect would send the text to a host that the lead was never shown.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, messages: Sequence[tuple[str, str]], most_tokens: int) -> Completion | Rejection:
        """Greedy, and with log probabilities, as far as the model allows. A message is a role and a text."""
        while True:
            refused = set(self._refused)
            try:
                return self._send(messages, _options(most_tokens, refused))
            except openai.APIStatusError as error:
                said = f"{error.code} {error.param} {_message(error)}"
                if error.status_code not in (400, 403, 413, 422):
                    raise self._status_error(error) from None
                if (is_too_long := error.status_code == 413 or bool(_TOO_LONG.search(said))) or _FILTERED.search(said):
                    return Rejection(is_too_long=is_too_long)
                if not (named := {name for name in _OPTIONAL if name in said} - refused):
                    raise self._status_error(error) from None
                self._refused |= named
            except openai.APIConnectionError as error:
                raise self._connection_error(error) from None

    def _send(self, messages: Sequence[tuple[str, str]], options: dict[str, Any]) -> Completion:
        turns: Any = [{"role": role, "content": text} for role, text in messages]
        response = self._client.chat.completions.with_raw_response.create(model=self._model, messages=turns, **options)
        try:
            return Completion.model_validate_json(response.content)
        except ValidationError:
            problem = "gave an answer that is not a chat completion. Check OPENAI_BASE_URL, which usually ends in /v1."
            raise _maybe_billed(HostedUnavailable(f"{self._subject} {problem}")) from None

    def _connection_error(self, error: openai.APIConnectionError) -> HostedError:
        if isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout):
            fix = "Check that its server runs, and OPENAI_BASE_URL."
            return HostedUnavailable(f"{self._subject} cannot be reached. {fix}")
        if isinstance(error, openai.APITimeoutError):
            problem = f"timed out after {self._seconds:g} seconds. If it is only slow, raise RIFFLE_HOSTED_SECONDS."
        else:
            problem = "broke off the connection. Check its server."
        return _maybe_billed(HostedUnavailable(f"{self._subject} {problem}"))

    def _status_error(self, error: openai.APIStatusError) -> HostedError:
        status, subject = error.status_code, self._subject
        if status == 401:  # Its message may quote a part of the key.
            return HostedError(f"{subject} does not accept the key. Check OPENAI_API_KEY.")
        if status < 400:
            return HostedError(f"{subject} redirects to another address. Set OPENAI_BASE_URL to that one.")
        said = _message(error).replace(self._key, "[secret]") if self._key else _message(error)
        answer = f"({status}: {' '.join(said.split())[:200]})"
        if error.code == "insufficient_quota" or status == 402:
            return HostedError(f"The account for {subject} has no credit left {answer}. Top it up.")
        if status not in (408, 409, 429) and status < 500:
            return HostedError(f"{subject} refused the request {answer}. Check the model's name and OPENAI_BASE_URL.")
        if status == 429:
            later = HostedUnavailable(f"{subject} limits the rate {answer}. Wait, or lower RIFFLE_HOSTED_REQUESTS.")
        else:
            later = HostedUnavailable(f"{subject} failed {answer}. Check its server, or wait.")
        with suppress(ValueError):
            later.retry_after = float(error.response.headers.get("Retry-After", 0))
        later.may_be_billed = status in _GATEWAY_TIMEOUTS
        return later


def _options(most_tokens: int, refused: set[str]) -> dict[str, Any]:
    options: dict[str, Any] = {"max_completion_tokens" if "max_tokens" in refused else "max_tokens": most_tokens}
    if "temperature" not in refused:
        options["temperature"] = 0
    if "logprobs" not in refused:
        options |= {"logprobs": True, "top_logprobs": ALTERNATIVES}
    return options


def _message(error: openai.APIStatusError) -> str:
    body = error.body
    return str(body.get("message") or body.get("detail") or body) if isinstance(body, dict) else str(body or "")


def _maybe_billed(error: Error) -> Error:
    error.may_be_billed = True
    return error
