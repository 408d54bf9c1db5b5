"""The translators, and what they are owed."""

from datetime import date
from functools import partial
from typing import Literal

from apiflask import FileSchema
from flask import Response
from pydantic import Field

from ..actions import rates
from ..reports import statement, team
from ..store.paging import Page, page_of
from ..store.projects import Project
from ..web.views import download, services
from ..wording import file_name
from .inputs import DryRun, Input, PageQuery
from .routing import for_project, page_schema

routes = for_project("team")


class Period(Input):
    since: date | None = Field(default=None, description="The first day, in UTC.")
    until: date | None = Field(default=None, description="The last day, in UTC.")


class StatementQuery(Period, PageQuery):
    pass


class StatementFileQuery(Period):
    format: Literal["xlsx", "csv", "tsv"] = "xlsx"
    by_rate: bool = Field(default=False, description="A row for each person and rate, and one of totals.")


class StatementRowPage(Page[statement.StatementRow]):
    totals: statement.StatementTotal = Field(description="Of every page.")
    currency: str
    since: date | None
    until: date | None


class NewRates(DryRun, rates.PersonalRates):
    """With no rate, the project's apply again. A volunteer's are all 0."""

    translator: str = Field(min_length=1, max_length=200)


@routes.get("/translators")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(team.TranslatorInfo))
def list_translators(project: Project, paging: PageQuery) -> Page[team.TranslatorInfo]:
    """List each translator's volume, speed and changes to the drafts"""
    return page_of(team.translators(services().db, project), paging)


@routes.get("/rates")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(team.RateInfo))
def list_rates(project: Project, paging: PageQuery) -> Page[team.RateInfo]:
    """List the people who have rates of their own"""
    return page_of(team.list_rates(services().db, project), paging)


@routes.post("/rates")
@routes.input(NewRates, arg_name="new")
@routes.output(rates.RateChange)
def set_rates(project: Project, new: NewRates) -> rates.RateChange:
    """Set one person's rates"""
    wanted = rates.PersonalRates(**new.model_dump(exclude={"translator", "dry_run"}))
    return rates.set_rate(services().db, project, new.translator, wanted, dry_run=new.dry_run)


@routes.get("/statement")
@routes.input(StatementQuery, location="query", arg_name="query")
@routes.output(StatementRowPage)
def get_statement(project: Project, query: StatementQuery) -> StatementRowPage:
    """List what each person is owed"""
    rows = statement.statement(services().db, project, query.since, query.until)
    return StatementRowPage(
        **dict(page_of(rows, query)),
        totals=statement.total_of(rows),
        currency=project.settings.currency,
        since=query.since,
        until=query.until,
    )


@routes.get("/statement/file")
@routes.input(StatementFileQuery, location="query", arg_name="query")
@routes.output(FileSchema(), content_type="application/octet-stream")
def download_statement(project: Project, query: StatementFileQuery) -> Response:
    """Download the statement as a sheet"""
    rows = statement.statement(services().db, project, query.since, query.until)
    write = partial(statement.write_statement, rows, by_rate=query.by_rate)
    return download(file_name(project.name, f"-statement.{query.format}"), write)
