"""The models, code and addresses that a caller over HTTP may name. The operator's commands may name any."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import httpx

from ...training.models.inspection import WELL_KNOWN
from ...training.models.spec import HOSTED_PREFIX
from ..environment import Environment
from ..errors import Forbidden
from ..settings import merge

ALWAYS_ALLOWED = (*WELL_KNOWN, "Helsinki-NLP/opus-mt-*")

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)


def check_new(environment: Environment, model: str | None, settings: Mapping[str, Any]) -> None:
    if model:
        _check_model(environment, model)
    check_settings(environment, {}, settings)


def check_other_models(environment: Environment, models: Iterable[str], base: str) -> None:
    """The project's own base model may be named, whoever chose it."""
    for model in models:
        if model != base:
            _check_model(environment, model)


def _check_model(environment: Environment, model: str) -> None:
    """The answer is the same whether or not a path exists."""
    listed = _entries(environment.riffle_allowed_models)
    matches = _HUB_NAME.fullmatch(model) and any(fnmatchcase(model, each) for each in (*ALWAYS_ALLOWED, *listed))
    if model.startswith(HOSTED_PREFIX):  # A bare * allows downloads, and must not also let text leave the machine.
        matches = any(fnmatchcase(model, each) for each in listed if each.startswith(HOSTED_PREFIX))
    if model not in listed and not (matches and not Path(model).exists()):
        raise Forbidden(
            f"The model {model!r:.80} is not one that this server allows over HTTP. Name a well-known one, such as "
            "facebook/m2m100_418M, have the operator add it to RIFFLE_ALLOWED_MODELS, or use the riffle command."
        )


def check_settings(environment: Environment, before: Mapping[str, Any], changes: Mapping[str, Any]) -> None:
    """A value that a command has set may be sent back unchanged."""
    new = {name: value for name, value in merge(before, changes).items() if value and value != before.get(name)}
    for name in new.keys() & {"reverse_model", "refine_model"}:
        _check_model(environment, new[name])
    for name in ("strategy", "dev_metric"):
        if ":" in new.get(name, ""):
            raise Forbidden(f"Over HTTP, {name} can only be an installed name. Set any other with the riffle command.")
    if "notify_url" in new and not any(
        _is_under(new["notify_url"], each) for each in _entries(environment.riffle_allowed_urls)
    ):
        raise Forbidden(
            "That notify_url is not an address that this server may call. Have the operator add it to "
            "RIFFLE_ALLOWED_URLS, or set it with the riffle command."
        )


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",") if entry.strip()]


def _is_under(address: str, allowed: str) -> bool:
    """Read by the library that will make the call, so that the two cannot disagree on the host."""
    try:
        url, prefix = httpx.URL(address), httpx.URL(allowed)
        same_server = (url.scheme, url.host, url.port) == (prefix.scheme, prefix.host, prefix.port)
    except (httpx.InvalidURL, ValueError):
        return False
    within = f"{url.path}/".startswith(prefix.path.rstrip("/") + "/") and ".." not in url.path
    return same_server and within and not url.userinfo
