"""The server's log: one JSON object a line, or plain lines on a terminal. No token reaches it."""

import logging
import re
import sys
from collections.abc import MutableMapping
from typing import Any

import structlog

from .environment import read_environment
from .text import without_secrets


def configure() -> None:
    environment = read_environment()
    is_json = environment.riffle_log_format == "json" or not (environment.riffle_log_format or sys.stderr.isatty())
    # A server with no key is often given a word such as "none", which is no secret.
    secrets = [key for key in (environment.openai_api_key, environment.openai_base_url) if key and len(key) > 8]
    secrets += filter(None, [environment.label_studio_api_key])
    keys = re.compile("|".join(map(re.escape, secrets)))

    def redact(_: object, __: str, entry: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
        for name, value in entry.items():
            if isinstance(value, str):
                entry[name] = without_secrets(keys.sub("[secret]", value) if secrets else value)
        return entry

    formatter = structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[
            structlog.processors.TimeStamper("iso", key="time"),
            structlog.stdlib.add_log_level,
            structlog.stdlib.add_logger_name,
            structlog.stdlib.ExtraAdder(),
            structlog.processors.format_exc_info,
        ],
        processors=[
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            redact,
            structlog.processors.JSONRenderer() if is_json else structlog.dev.ConsoleRenderer(timestamp_key="time"),
        ],
    )
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("riffle").setLevel(environment.riffle_log_level.upper())
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
