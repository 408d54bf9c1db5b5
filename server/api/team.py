"""The translators, and what they are owed."""

from datetime import date
from functools import partial
from typing import Literal

from apiflask import FileSchema
from flask import Response
from pydantic import Field

from ..reports import team
from ..store.paging import Page, page_of
from ..store.projects import Project
from ..web.views import download, services
from ..wording import file_name
from .inputs import Input, PageQuery
from .routing import for_project, page_schema

routes = for_project("team")


class Period(Input):
    since: date | None = Field(default=None, description="The first day, in UTC.")
    until: date | None = Field(default=None, description="The last day, in UTC.")


class StatementQuery(Period, PageQuery):
    pass


class StatementFileQuery(Period):
    format: Literal["xlsx", "csv", "tsv"] = "xlsx"


@routes.get("/translators")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(team.TranslatorInfo))
def list_translators(project: Project, paging: PageQuery) -> Page[team.TranslatorInfo]:
    """List each translator's volume, speed and changes to the drafts"""
    return page_of(team.translators(services().db, project), paging)


@routes.get("/statement")
@routes.input(StatementQuery, location="query", arg_name="query")
@routes.output(page_schema(team.StatementRow))
def get_statement(project: Project, query: StatementQuery) -> Page[team.StatementRow]:
    """List what each person is owed"""
    return page_of(team.statement(services().db, project, query.since, query.until), query)


@routes.get("/statement/file")
@routes.input(StatementFileQuery, location="query", arg_name="query")
@routes.output(FileSchema(), content_type="application/octet-stream")
def download_statement(project: Project, query: StatementFileQuery) -> Response:
    """Download the statement as a sheet"""
    rows = team.statement(services().db, project, query.since, query.until)
    return download(file_name(project.name, f"-statement.{query.format}"), partial(team.write_statement, rows))
