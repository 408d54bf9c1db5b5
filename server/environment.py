"""Settings of the machine, as opposed to those of a project."""

from pathlib import Path

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from .errors import RiffleError

WEB_ADDRESS = r"^https?://[^\s/]+\S*$"


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True)

    riffle_home: Path = Field(default=Path("riffle-data"), description="The workspace folder.")
    label_studio_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Your own Label Studio; unset, Riffle runs a local one."
    )
    label_studio_api_key: str | None = Field(
        default=None, repr=False, description="A personal access token or a legacy token for it."
    )
    label_studio_public_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Label Studio's address as translators reach it, if it differs."
    )
    riffle_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Riffle's address as Label Studio reaches it, for the webhook."
    )
    riffle_poll_seconds: float = Field(
        default=10, ge=0.1, le=86_400, description="How often Label Studio is asked for answers."
    )
    riffle_notify_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Where events are posted, for projects with no `notify_url`."
    )


def read_environment() -> Environment:
    try:
        return Environment()
    except ValidationError as error:
        problem = error.errors()[0]
        is_address = problem["type"] == "string_pattern_mismatch"
        fix = "Give an address that starts with http:// or https://" if is_address else problem["msg"]
        raise RiffleError(f"{str(problem['loc'][0]).upper()} cannot be {problem['input']!r}. {fix}.") from None
