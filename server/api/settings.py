"""Reading and changing settings."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, RootModel, field_validator

from ..access import allowed
from ..actions.projects import change_settings
from ..settings import GROUPS, ProjectSettings
from ..store.paging import Page, page_of
from ..store.projects import Project
from ..web.views import services
from .inputs import PageQuery, without_nul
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


class SettingChanges(RootModel[dict[str, Any]]):
    """New values by name. `""` returns a setting to its default, and `null` unsets it."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"round_sentences": 50, "strategy": "core-set"}]})

    _text_is_storable = field_validator("root")(without_nul)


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
@routes.output(Settings)
def patch_settings(project: Project, changes: SettingChanges) -> Settings:
    """Change some settings: all of them, or none"""
    allowed.check_settings(services().environment, project.overrides, changes.root)
    project = change_settings(services().db, project, changes.root)
    return Settings(values=project.settings, overrides=project.overrides)
