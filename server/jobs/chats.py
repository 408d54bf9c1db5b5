"""A language model behind the workspace's cache of replies."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...training.models.spec import hosted_name
from ...training.prompting.chat import Prompt, Reply
from ..environment import read_environment
from ..store import replies
from ..text import fingerprint
from ..workspace import Workspace
from .job import JobContext
from .metering import Account, Meter

if TYPE_CHECKING:
    from ...training.prompting.local import LocalModel

Send = Callable[[Prompt], Reply]


class CachedChat:
    """`identify` names the model and its server. `connect` is called only if the cache lacks a reply."""

    def __init__(
        self, workspace: Workspace, identify: Callable[[], object], connect: Callable[[], Send], at_once: int
    ) -> None:
        self._workspace, self._identify, self._connect, self._at_once = workspace, identify, connect, at_once

    @cached_property
    def send(self) -> Send:
        """Goes past the cache."""
        return self._connect()

    def ask(self, prompts: Sequence[Prompt]) -> Iterator[tuple[int, Reply]]:
        """After an error no more prompts go out, and the replies that are under way are still stored."""
        missing: dict[int, str] = {}
        for index, prompt in enumerate(prompts):
            key = fingerprint(self._identify(), prompt.messages)
            if reply := replies.find(self._workspace.db, key, prompt):
                yield index, reply
            else:
                missing[index] = key
        if not missing:
            return
        send, stopped = self.send, threading.Event()
        with ThreadPoolExecutor(self._at_once, "riffle-chat") as pool:
            try:
                futures = {pool.submit(self._fetch, send, key, prompts[at], stopped): at for at, key in missing.items()}
                yield from ((futures[each], reply) for each in as_completed(futures) if (reply := each.result()))
            finally:
                stopped.set()

    def _fetch(self, send: Send, key: str, prompt: Prompt, stopped: threading.Event) -> Reply | None:
        if stopped.is_set():
            return None
        db = self._workspace.db
        # Another job may be asking the same. Prompts share 256 locks, so that few files are left behind.
        with self._workspace.lock(f"prompt-{key[:2]}"):
            try:
                if (reply := replies.find(db, key, prompt)) is None:
                    replies.save(db, key, prompt, reply := send(prompt))
            except BaseException:
                stopped.set()
                raise
        return reply


@contextmanager
def open_chat(
    location: str, account: Account, context: JobContext, *, keep_loaded: bool = False
) -> Iterator[CachedChat]:
    """A hosted model's tokens are counted. One on this machine costs none, and can stay in memory for the next job."""
    workspace, environment = Workspace(account.home, create=False), read_environment()
    with ExitStack() as stack:
        if name := hosted_name(location):

            def connect() -> Send:
                return stack.enter_context(closing(Meter(workspace, account, name, environment))).reply

            identify = cache(lambda: (environment.hosted_url().rstrip("/"), name))
            yield CachedChat(workspace, identify, connect, environment.riffle_hosted_requests)
        else:
            load, named = _last_loaded if keep_loaded else _load, (location, _written_at(Path(location)))
            yield CachedChat(workspace, lambda: named, lambda: load(location, context.devices[0]).reply, 1)


def _written_at(folder: Path) -> int:
    """So that new weights in the same folder do not get the old ones' replies. It is 0 for a hub name."""
    return max((path.stat().st_mtime_ns for path in folder.glob("*") if path.is_file()), default=0)


def _load(location: str, device: str) -> "LocalModel":
    from ...training.prompting.local import LocalModel

    return LocalModel(location, device)


_last_loaded = lru_cache(maxsize=1)(_load)
