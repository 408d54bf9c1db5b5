"""A real Label Studio for the whole test run. RIFFLE_TEST_STUDIO_DIR names the folder of one that already runs."""

import os
from pathlib import Path

import pytest

from riffle.integration.studio.local import LocalStudio


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    if folder := os.environ.get("RIFFLE_TEST_STUDIO_DIR"):
        yield LocalStudio(Path(folder))
    else:
        with LocalStudio(tmp_path_factory.mktemp("studio")) as running:
            yield running
