"""Reading and changing settings."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, RootModel, field_validator

from ..access import allowed
from ..actions.effects import Effects, watching
from ..actions.projects import change_settings, checked_changes
from ..settings import GROUPS, ProjectSettings
from ..store.paging import Page, page_of
from ..store.projects import Project
from ..web.views import services
from .inputs import DryRun, PageQuery, without_nul
from .routing import for_project, for_workspace, page_schema

workspace_routes = for_workspace("settings")
routes = for_project("settings")


class EverySetting(PageQuery):
    per_page: int = Field(default=1000, ge=1, le=1000)


class SettingInfo(BaseModel):
    name: str
    group: str
    description: str
    default: Any
    allowed: dict[str, Any] = Field(description="Its JSON Schema.")


class Settings(BaseModel):
    values: ProjectSettings = Field(description="Every setting, as it applies.")
    overrides: dict[str, Any] = Field(description="Those that were set for this project.")


class ChangedSettings(Settings):
    effects: Effects


class SettingChanges(RootModel[dict[str, Any]]):
    """New values by name. `""` returns a setting to its default, and `null` unsets it. `dry_run` tries them."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"round_sentences": 50, "strategy": "core-set"}]})

    _text_is_storable = field_validator("root")(without_nul)

    @field_validator("root")
    @classmethod
    def _dry_run_is_true_or_false(cls, changes: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(changes.get("dry_run", False), bool):
            raise ValueError("dry_run must be true or false")
        return changes


@workspace_routes.get("/settings")
@workspace_routes.input(EverySetting, location="query", arg_name="paging")
@workspace_routes.output(page_schema(SettingInfo))
def describe_settings(paging: EverySetting) -> Page[SettingInfo]:
    """List the settings that a project has, with their meanings and defaults"""
    defaults = ProjectSettings().model_dump(mode="json")
    described = [
        SettingInfo(name=name, group=group, description=schema["description"], default=defaults[name], allowed=schema)
        for group, model in GROUPS.items()
        for name, schema in model.model_json_schema()["properties"].items()
    ]
    return page_of(described, paging)


@routes.get("/settings")
@routes.output(Settings)
def get_settings(project: Project) -> Settings:
    """Get a project's settings"""
    return Settings(values=project.settings, overrides=project.overrides)


@routes.patch("/settings")
@routes.input(SettingChanges, arg_name="changes")
@routes.output(ChangedSettings)
def patch_settings(project: Project, changes: SettingChanges) -> ChangedSettings:
    """Change some settings: all of them, or none"""
    asked = DryRun(dry_run=changes.root.pop("dry_run", False))
    allowed.check_settings(services().environment, project.overrides, changes.root)
    wanted = checked_changes(project, changes.root)
    with watching(services().db, project, dry_run=asked.dry_run) as effects:
        project = change_settings(services().db, project, wanted)
    return ChangedSettings(values=project.settings, overrides=project.overrides, effects=effects)
