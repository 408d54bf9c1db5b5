"""What can be checked of the compose file without Docker."""

from pathlib import Path
from urllib.parse import urlsplit

import yaml
from django.core.validators import URLValidator

COMPOSE = yaml.safe_load((Path(__file__).parent.parent / "compose.yaml").read_text("utf-8"))


def test_label_studio_accepts_the_webhooks_address_and_the_network_knows_its_host():
    for name in ("riffle", "riffle-gpu"):
        service = COMPOSE["services"][name]
        address = service["environment"]["RIFFLE_URL"]
        assert URLValidator.regex.search(address)  # Label Studio's field for it is Django's URLField.
        assert urlsplit(address).hostname in service["networks"]["default"]["aliases"]
    assert not URLValidator.regex.search("http://riffle:8400")
