"""The quote, and the expected quality of the delivered files."""

from typing import Annotated

from pydantic import Field

from ..reports.curve import MOST_WORDS
from ..reports.quality import Quality, quality
from ..reports.quote import MOST_BUDGETS, Quote, quote
from ..store.projects import Project
from ..web.views import services
from .inputs import Input
from .routing import Accepted, accepted, for_project, job_schema

routes = for_project("quote")


class QuoteRequest(Input):
    words: list[Annotated[int, Field(ge=0, le=MOST_WORDS)]] = Field(
        default=[], max_length=MOST_BUDGETS, description="The budgets to forecast, in place of the usual ones."
    )


@routes.get("/quality")
@routes.output(Quality)
def get_quality(project: Project) -> Quality:
    """Get the expected quality of a delivery, and the share that is people's"""
    return quality(services().db, project)


@routes.post("/quote")
@routes.input(QuoteRequest, arg_name="asked")
@routes.output(job_schema(Quote), status_code=202)
def make_quote(project: Project, asked: QuoteRequest) -> Accepted:
    """Count each file's words, and forecast the quality at several budgets

    It orders nothing. It is a job, as the model may have to translate a sample."""
    loop = services().loop
    return accepted(project, "quote", lambda _: quote(loop, project, asked.words))
