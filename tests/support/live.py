"""A project whose channel is a real Label Studio, moved on in the test's own thread."""

from contextlib import suppress
from dataclasses import replace

import pytest

from riffle.integration.studio.client import Studio
from riffle.integration.studio.errors import StudioError
from riffle.server.actions import projects
from riffle.server.loop.channels import studio as studio_channel
from riffle.server.loop.channels.studio import StudioChannel
from tests.support.projects import POOL, advance_until_waiting
from tests.support.witness import Witness


class Live(Witness):
    def __init__(self, shop, url, api_key, api):
        super().__init__(shop.workspace, api)
        self.shop, self.url, self.api_key = shop, url, api_key
        self.restart()

    def restart(self):
        channel = StudioChannel(self.workspace, Studio(self.url, self.api_key), None)
        self.shop.loop = replace(self.shop.loop, workspace=self.workspace, channel=channel)

    def poll(self):
        with suppress(StudioError):
            self.shop.loop.channel.exchange(self.shop.project)

    def tick(self):
        """As the scheduler does."""
        self.poll()
        advance_until_waiting(self.shop.loop, self.shop.project)
        self.poll()
        return self

    def finish_rounds(self, last):
        for _ in range(40 * last):
            if self.tick().shop.status.round > last:
                return self.tick()
            self.translate()
        raise AssertionError(f"the round is stuck: {self.shop.status.activity} {self.shop.project.reason}")

    def check_at_rest(self):
        trained = [source for request in self.shop.runner.trainings for source, _ in request.new + request.earlier]
        super().check_at_rest(trained)


@pytest.fixture
def live(office, studio, api, monkeypatch):
    """live(url, **settings) gives a running project whose channel is Label Studio, which the test drives by hand."""
    monkeypatch.setattr(studio_channel, "AUDIT_SECONDS", 0)
    monkeypatch.setattr(studio_channel, "FIRST_PAUSE_SECONDS", 0)

    def start(url=None, pool=POOL, **settings):
        shop = office(**{"round_sentences": 4} | settings).stock(pool)
        projects.start(shop.db, shop.project)
        return Live(shop, url or studio.url, studio.api_key, api)

    return start
