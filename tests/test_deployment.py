"""What can be checked of the compose file without Docker."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

COMPOSE = yaml.safe_load((Path(__file__).parent.parent / "compose.yaml").read_text("utf-8"))


def test_label_studio_accepts_the_webhooks_address_and_the_network_knows_its_host():
    pattern = pytest.importorskip("django.core.validators").URLValidator.regex
    for name in ("riffle", "riffle-gpu"):
        service = COMPOSE["services"][name]
        address = service["environment"]["RIFFLE_URL"]
        assert pattern.search(address)  # Label Studio's field for it is Django's URLField.
        assert urlsplit(address).hostname in service["networks"]["default"]["aliases"]
    assert not pattern.search("http://riffle:8400")
