"""The champion: trying it, comparing it with the base model, exporting it, and going back to an earlier one."""

from pathlib import Path
from typing import get_args

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ..actions import exports, projects, translating
from ..errors import USER_ERRORS
from ..reports import models, words
from ..store.projects import Project
from ..web.views import services
from ..wording import file_name
from .jobs import follow
from .site import back, choice, paging, project_route


@project_route("/model", "GET", "POST")
def model(project: Project) -> str:
    tools, sources, suggestions, problem = services(), request.form.get("text", "").splitlines(), [], None
    try:
        if sources:
            suggestions = translating.try_out(tools.quick_loop, project, sources)
    except USER_ERRORS as error:
        problem = str(error)
    return render_template(
        "model.html",
        sources=sources,
        suggestions=suggestions,
        problem=problem,
        examples=models.dev_examples(tools.db, project, paging()),
        word_use=words.champion_words(tools.db, project),
        checkpoints=models.list_checkpoints(tools.db, project, paging("checkpoints")),
    )


@project_route("/model/export", "POST")
def export_model(project: Project) -> ResponseReturnValue:
    loop, format = services().loop, choice("format", get_args(exports.ModelFormat))

    def write(folder: Path) -> dict[str, list[str]]:
        return {"notices": exports.export_model(loop, project, folder / file_name(project.name, f"-{format}"), format)}

    return follow(project, "export-model", write)


@project_route("/checkpoints/<int:checkpoint_id>/rollback", "POST")
def roll_back(project: Project, checkpoint_id: int) -> ResponseReturnValue:
    projects.roll_back(services().db, project, checkpoint_id)
    return back(f"Checkpoint {checkpoint_id} is the champion.")
