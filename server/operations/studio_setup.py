"""Which Label Studio the server uses, and how each reaches the other."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from ...integration.studio.client import Studio
from ...integration.studio.errors import StudioUnavailable
from ..environment import Environment
from ..errors import RiffleError
from ..text import fingerprint
from ..workspace import Workspace

KNOWN_STUDIO_FILE = "studio-url"
WEBHOOK_FILE = "webhook-url"
PROBE_PATH = "/hooks/doctor"
LOOPBACK = ("127.0.0.1", "localhost", "::1")
NO_STUDIO = (
    "There is no Label Studio, so batches can go out only as sheets. Run: pip install 'riffle-mt[studio]', "
    "or set LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY."
)


def own_studio(environment: Environment) -> Studio | None:
    url, key = environment.label_studio_url, environment.label_studio_api_key
    if not url and not key:
        return None
    if not url or not key:
        raise RiffleError("Set both LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY, or neither for a local Label Studio.")
    return Studio(url, key)


def check(environment: Environment, studio: Studio, tell: Callable[[str], None]) -> None:
    """No answer from an address that has never answered is a mistake. Otherwise Label Studio is only down."""
    try:
        studio.check()
    except StudioUnavailable as error:
        known = environment.riffle_home / KNOWN_STUDIO_FILE
        if not known.is_file() or known.read_text("utf-8") != studio.url:
            raise
        tell(f"{error} Riffle will keep trying.")


def webhook_base(environment: Environment, studio: Studio, url: str) -> str | None:
    if environment.riffle_url:
        return environment.riffle_url.rstrip("/")
    return url if urlsplit(studio.url).hostname in LOOPBACK else None


def probe_file(workspace: Workspace, code: str) -> Path:
    """`riffle doctor` makes this file, and the call that it asks Label Studio for deletes it."""
    return workspace.folder("locks") / f"probe-{fingerprint(code)}"
