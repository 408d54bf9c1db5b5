"""The quote's page, and the figures that the overview leads with."""

from flask import render_template
from flask.typing import ResponseReturnValue

from ..reports.curve import MOST_WORDS
from ..reports.quality import quality
from ..reports.quote import estimate_anew, stored_quote
from ..store.projects import Project
from ..web.views import services
from ..wording import headline, percent
from .jobs import follow
from .site import project_route, site, whole_number

site.add_app_template_filter(percent)
site.add_app_template_global(headline)


@site.app_template_global()
def quality_of(project: Project) -> object:
    return quality(services().db, project)


@project_route("/quote")
def quote(project: Project) -> str:
    words = whole_number("words", MOST_WORDS)
    return render_template("quote.html", quote=stored_quote(services().db, project, [words] if words else []))


@project_route("/quote", "POST")
def estimate(project: Project) -> ResponseReturnValue:
    loop = services().loop
    return follow(project, "estimate", lambda _: estimate_anew(loop, project))
