"""Settings of the machine, as opposed to those of a project."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..integration.hosted.errors import HostedError
from .errors import RiffleError

WEB_ADDRESS = r"^https?://[^\s/]+\S*$"


@dataclass(frozen=True)
class Cluster:
    address: str
    cpus: float = 1
    gpus: float | None = None
    """For each task. None is one if the cluster has any."""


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
    openai_base_url: str | None = Field(
        default=None, repr=False, description="The OpenAI-compatible API of hosted models; it has no default."
    )
    openai_api_key: str | None = Field(default=None, repr=False, description="Its key, if it needs one.")
    riffle_hosted_requests: int = Field(default=4, ge=1, le=64, description="Requests that a job sends it at once.")
    riffle_hosted_seconds: float = Field(default=120, gt=0, le=3600, description="How long a reply is waited for.")
    riffle_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Riffle's address as Label Studio reaches it, for the webhook."
    )
    riffle_public_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Riffle's address as translators reach it, for personal links."
    )
    riffle_poll_seconds: float = Field(
        default=10, ge=0.1, le=86_400, description="How often Label Studio is asked for answers."
    )
    riffle_notify_url: str | None = Field(
        default=None, pattern=WEB_ADDRESS, description="Where events are posted, for projects with no `notify_url`."
    )
    riffle_allowed_models: str = Field(
        default="", description="Hub names, patterns or folders that callers over HTTP may name, with commas between."
    )
    riffle_allowed_urls: str = Field(
        default="", description="Addresses at or under which they may set `notify_url`, with commas between."
    )
    riffle_trusted_proxy: str | None = Field(
        default=None, description="The IP address of a reverse proxy whose X-Forwarded-For is believed."
    )
    riffle_retry_seconds: float = Field(
        default=30, gt=0, le=86_400, description="The wait after a step fails; it is four times as long the next time."
    )
    riffle_log_format: Literal["json", "text"] | None = Field(
        default=None, description="Unset, text on a terminal and JSON elsewhere."
    )
    riffle_log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="`debug` adds a line for each request."
    )
    riffle_device: Literal["auto", "cpu", "cuda", "mps"] = Field(
        default="auto", description="Where models run; auto is every CUDA GPU, or else Apple's GPU, or else the CPU."
    )
    riffle_job_silence_minutes: float = Field(
        default=60, gt=0, le=100_000, description="A job that reports no progress for this long is ended as hung."
    )
    riffle_ray_address: str | None = Field(default=None, description="A Ray cluster, such as 10.0.0.5:6379.")
    riffle_ray_cpus: float = Field(default=1, gt=0, le=1024, description="Cores for each Ray task.")
    riffle_ray_gpus: float | None = Field(
        default=None, ge=0, le=1, description="GPUs for each Ray task; unset, 1 if the cluster has any."
    )
    riffle_ray_jobs: int = Field(default=2, ge=1, le=256, description="Jobs that use the cluster at once.")

    @property
    def hosted_host(self) -> str | None:
        """All that may be shown of OPENAI_BASE_URL, whose login or path can be a secret. None if it is unusable."""
        try:
            parts = urlsplit((self.openai_base_url or "").strip())
            is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            return None
        return parts.netloc.rpartition("@")[2] if is_usable else None

    def hosted_url(self) -> str:
        """There is no default, so that text which was meant for a server next door never goes to another."""
        if not self.openai_base_url or not self.hosted_host:
            raise HostedError(
                "A hosted model needs its API's address in this machine's OPENAI_BASE_URL. Set it to one such "
                "as http://localhost:11434/v1 for Ollama, or https://api.openai.com/v1."
            )
        return self.openai_base_url.strip()

    def cluster(self, address: str | None = None) -> Cluster | None:
        address = address or self.riffle_ray_address
        if address and not find_spec("ray"):
            raise RiffleError("A Ray address is set, but Ray is missing. Run: pip install 'riffle-mt[cluster]'")
        return Cluster(address, self.riffle_ray_cpus, self.riffle_ray_gpus) if address else None


def read_environment() -> Environment:
    try:
        return Environment()
    except ValidationError as error:
        problem = error.errors()[0]
        is_address = problem["type"] == "string_pattern_mismatch"
        fix = "Give an address that starts with http:// or https://" if is_address else problem["msg"]
        raise RiffleError(f"{str(problem['loc'][0]).upper()} cannot be {problem['input']!r}. {fix}.") from None
