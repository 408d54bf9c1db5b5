"""What was sent out, and what a lead does with one batch."""

from flask import render_template
from flask.typing import ResponseReturnValue

from ..actions import batches as actions
from ..reports import rounds, team
from ..store.projects import Project
from ..web.views import services
from ..wording import counted
from .confirming import Question, ask
from .site import LARGEST_ID, back, paging, project_route, whole_number


@project_route("/batches")
def batches(project: Project) -> str:
    db = services().db
    sheet_imports = team.list_sheet_imports(db, project, paging("imports"))
    return render_template("batches.html", page=rounds.list_batches(db, project, paging()), sheet_imports=sheet_imports)


@project_route("/batches/<int:number>")
def batch(project: Project, number: int) -> str:
    db = services().db
    found = rounds.one_batch(db, project, number)
    return render_template("batch.html", batch=found, page=rounds.list_tasks(db, project, paging(), batch_id=number))


@project_route("/batches/<int:number>/cancel", "POST")
def cancel_batch(project: Project, number: int) -> ResponseReturnValue:
    db, note = (
        services().db,
        "Tell whoever has it to stop. What comes back later is paid only from budget that is free.",
    )
    question = Question(heading=f"Cancel batch {number}?", button="Cancel the batch", note=note)
    if page := ask(question, actions.cancel(db, project, number, dry_run=True).effects):
        return page
    return back(f"Batch {number} is cancelled: {counted(actions.cancel(db, project, number).tasks, 'task')}.")


@project_route("/batches/<int:number>/extend", "POST")
def extend_batch(project: Project, number: int) -> ResponseReturnValue:
    db, days = services().db, whole_number("days", actions.MOST_DAYS)
    question = Question(heading=f"Extend batch {number}?", button="Extend")
    if page := ask(question, actions.extend(db, project, number, days, dry_run=True).effects):
        return page
    done = actions.extend(db, project, number, days)
    lost = f" {counted(done.lost, 'expired row')} could not go out again." if done.lost else ""
    return back(f"Batch {number} is extended, with {counted(done.tasks, 'row')} out.{lost}", "warn" if lost else "good")


@project_route("/batches/pay", "POST")
def pay_unpaid(project: Project) -> ResponseReturnValue:
    db, number = services().db, whole_number("batch_id", LARGEST_ID)
    question = Question(heading="Pay for the late work?", button="Pay")
    if page := ask(question, actions.pay_unpaid(db, project, number, dry_run=True).effects):
        return page
    done = actions.pay_unpaid(db, project, number)
    left = f" The budget does not cover {done.unpaid:,} more. Raise it in the settings." if done.unpaid else ""
    return back(f"Paid for {counted(done.paid, 'task')}.{left}", "warn" if left else "good")
