"""What the API and the dashboard are given to work with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..environment import Environment, read_environment
from ..jobs.runner import Runner
from ..loop.context import Loop
from ..store.database import Database
from ..store.projects import Project
from ..workspace import Workspace


@dataclass(frozen=True)
class StudioAccess:
    """How people reach Label Studio."""

    url: str
    invite_url: Callable[[], str]
    """Asks Label Studio, so it can raise StudioError."""
    login: tuple[str, str] | None = None
    """The email and password of a local one."""


@dataclass(frozen=True)
class Services:
    loop: Loop
    quick_runner: Runner
    """For trying the model while another trains."""
    studio: StudioAccess | None = None
    poll_soon: Callable[[Project], None] = lambda project: None
    environment: Environment = field(default_factory=read_environment)

    @property
    def quick_loop(self) -> Loop:
        return Loop(self.workspace, self.quick_runner, shows_jobs=False)

    @property
    def workspace(self) -> Workspace:
        return self.loop.workspace

    @property
    def db(self) -> Database:
        return self.loop.db
