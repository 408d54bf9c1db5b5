"""What a job is: a picklable request for work on a model, with a typed result.

The web process makes jobs and must not load torch, so each job imports what needs torch when it runs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from ...training.decoding.settings import DecodeSettings
from ...training.models.spec import ModelSpec
from ...training.progress import Progress
from ...training.workers import StartWorkers
from ..environment import Cluster, read_environment

if TYPE_CHECKING:
    from ...training.decoding.signals import ModelSignals
    from ...training.models.translator import Translator

Result = TypeVar("Result")


@dataclass
class JobContext:
    """The devices, progress reporter and cluster that a job runs with."""

    progress: Progress
    given_devices: Sequence[str] | None = None
    cluster: Cluster | None = None

    @cached_property
    def devices(self) -> Sequence[str]:
        from ...training.devices import available_devices

        return self.given_devices or available_devices(read_environment().riffle_device)

    @cached_property
    def start_workers(self) -> StartWorkers | None:
        if self.cluster is None:
            return None
        from .ray_workers import RayWorkers  # Ray is an extra.

        return partial(RayWorkers, self.cluster, self.progress)

    def load(self, spec: ModelSpec) -> "Translator":
        from ...training.models.translator import load

        self.progress("loading the model", 0, 0)
        return load(spec, self.devices[0], self.progress)

    def with_model(self, spec: ModelSpec, work: Callable[..., Result]) -> Result:
        """Call `work` with the loaded model, here or on the cluster."""
        if self.start_workers:
            return next(self.start_workers(self.load(spec)).each([work]))
        return work(self.load(spec), progress=self.progress)

    def signals(self, spec: ModelSpec, decoding: DecodeSettings, cache: Path | None) -> "ModelSignals":
        from ...training.decoding.signals import ModelSignals

        return ModelSignals(lambda: self.load(spec), decoding, cache, self.progress, self.start_workers)


class Job(ABC, Generic[Result]):
    uses_every_device: ClassVar[bool] = False

    @abstractmethod
    def run(self, context: JobContext) -> Result: ...

    @property
    def name(self) -> str:
        return type(self).__name__.lower()


class ListDevices(Job[Sequence[str]]):
    def run(self, context: JobContext) -> Sequence[str]:
        return context.devices
