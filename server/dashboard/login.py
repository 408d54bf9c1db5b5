"""Who may see the dashboard, and proof that a form came from one of its own pages."""

import logging
import math
import secrets
import time
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, abort, current_app, g, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import TooManyRequests
from werkzeug.urls import iri_to_uri

from ..access import audit, tokens
from ..access.tokens import Grant
from ..store import logins
from ..text import fingerprint
from ..web.auditing import READING
from ..web.views import EXTENSION, services
from ..workspace import Workspace
from .site import own_page, site

LINK_SECONDS = 3600
LOGIN_DAYS = 14
LOGIN_FORM_BYTES = 8192
LONGEST_ADDRESS = 1500  # it travels in the cookie, which holds 4 KB
KEY_FILE = "dashboard.key"
FAILED_LOGINS = RateLimitItemPerMinute(10, 5)
BY_LINK = Grant("login link")

_OPEN = {"dashboard.static", "dashboard.log_in", "dashboard.follow_link"}

logger = logging.getLogger(__name__)


@dataclass
class _Links:
    """They live in memory, so a restart ends both the unused links and the logins that links gave."""

    run: str = field(default_factory=secrets.token_hex)
    deadlines: dict[str, float] = field(default_factory=dict)


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        # Behind a proxy that ends TLS, only the browser's word shows that the page came over HTTPS.
        return request.is_secure or (request.origin or "").startswith("https://")


def set_up(app: Flask) -> None:
    workspace = app.extensions[EXTENSION].workspace
    app.extensions["riffle_links"] = _Links()
    app.extensions["riffle_attempts"] = MovingWindowRateLimiter(MemoryStorage())
    app.secret_key = _key(workspace)
    app.session_interface = _Cookies()
    app.config.update(
        # Browsers share cookies between ports, so two workspaces on one machine need two names.
        SESSION_COOKIE_NAME=f"riffle_{fingerprint(str(workspace.home))[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=LOGIN_DAYS),
    )


def login_path(app: Flask) -> str:
    """A path that logs in the first browser to open it within an hour."""
    code = secrets.token_urlsafe(24)
    app.extensions["riffle_links"].deadlines[code] = time.time() + LINK_SECONDS
    return f"/login/{code}"


@site.app_template_global()
def is_logged_in() -> bool:
    # An error's page asks too, and must not meet a damaged database a second time.
    return "grant" in g or (request.endpoint in _OPEN and not g.get("refused") and _grant() is not None)


def _grant() -> Grant | None:
    if "login" not in session or not logins.is_open(services().db, session["login"]):
        return None
    if "token" in session:
        return tokens.by_id(services().db, session["token"])
    return BY_LINK if session.get("run") == current_app.extensions["riffle_links"].run else None


@site.app_template_global()
def csrf_token() -> str:
    return session.setdefault("csrf", secrets.token_urlsafe(24))


@site.before_request
def _guard() -> ResponseReturnValue | None:
    """The login comes first, so that a stranger's upload is never read and no project's name is looked up."""
    if request.endpoint in _OPEN:
        request.max_content_length = LOGIN_FORM_BYTES
    elif grant := _grant():
        g.grant = grant
        if request.method not in READING and request.endpoint != "dashboard.log_out":
            grant.need_admin()
    else:
        wanted = own_page(request.referrer or "") if request.method == "POST" else _address()
        return redirect(url_for(".log_in", next=wanted), 303)
    if request.method == "POST" and not (_is_same_origin() and _has_csrf_token()):
        abort(403, "That form is out of date, or came from another site. Load the page again, and retry.")
    return None


@site.route("/login", methods=["GET", "POST"])
def log_in() -> ResponseReturnValue:
    if request.method != "POST":
        session["next"] = _wanted_page()  # for a login by link, which comes from another tab
        return render_template("login.html")
    _check_attempts()
    if grant := tokens.identify(services().db, request.form.get("token", "").strip()):
        return _begin(grant, token=grant.token_id)
    return _refuse("That is not a token of this workspace, or it has expired.")


@site.get("/login/<code>")
def follow_link(code: str) -> ResponseReturnValue:
    _check_attempts()
    links = current_app.extensions["riffle_links"]
    if links.deadlines.pop(code, 0) > time.time():
        return _begin(BY_LINK, run=links.run)
    if is_logged_in():
        return redirect("/", 303)
    return _refuse("That link has been used, or has expired.")


@site.post("/logout")
def log_out() -> ResponseReturnValue:
    logins.end(services().db, session["login"])  # so that a copy of the cookie is worth nothing
    session.clear()
    return redirect(url_for(".log_in"), 303)


def _check_attempts() -> None:
    window = current_app.extensions["riffle_attempts"].get_window_stats(FAILED_LOGINS, str(request.remote_addr))
    if not window.remaining:
        seconds = max(1, math.ceil(window.reset_time - time.time()))
        raise TooManyRequests(f"Too many logins have failed. Try again in {seconds} seconds.", retry_after=seconds)


def _refuse(problem: str) -> ResponseReturnValue:
    current_app.extensions["riffle_attempts"].hit(FAILED_LOGINS, str(request.remote_addr))
    logger.warning("A login failed", extra={"client": request.remote_addr})
    return render_template("login.html", problem=problem), 401


def _begin(grant: Grant, **proof: object) -> ResponseReturnValue:
    db, login_id = services().db, secrets.token_hex(16)
    with db.write():
        logins.end(db, session.get("login"))
        logins.begin(db, login_id, LOGIN_DAYS)
        audit.record(db, grant.holder, "log in", f"from {request.remote_addr}")
    wanted = _wanted_page() or session.get("next") or "/"
    session.clear()
    session.update(proof, login=login_id, csrf=secrets.token_urlsafe(24))
    session.permanent = True
    return redirect(wanted, 303)


def _address() -> str | None:
    return own_page(iri_to_uri(request.full_path.removesuffix("?")))


def _wanted_page() -> str | None:
    """The page that sent the browser to the login. It is never another site's."""
    return own_page(request.args.get("next", "")[:LONGEST_ADDRESS])


def _is_same_origin() -> bool:
    """SameSite is not enough: to a browser, Label Studio on another port of this host is the same site."""
    if fetched_from := request.headers.get("Sec-Fetch-Site"):
        return fetched_from == "same-origin"
    return request.origin is None or urlsplit(request.origin).netloc == request.host


def _has_csrf_token() -> bool:
    return secrets.compare_digest(request.form.get("csrf", "").encode(), csrf_token().encode())


def _key(workspace: Workspace) -> str:
    path = workspace.home / KEY_FILE
    with workspace.lock("dashboard-key"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_hex(32))
        return path.read_text()
