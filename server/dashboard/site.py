"""The blueprint that every page joins, and what all of its answers share."""

from flask import Blueprint, Flask, Response, current_app

from ..services import Services

site = Blueprint("dashboard", __name__, template_folder="templates", static_folder="static", static_url_path="/assets")

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def services(app: Flask = current_app) -> Services:
    return app.extensions["riffle"]


@site.after_request
def _add_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
