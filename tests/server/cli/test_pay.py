import json
from pathlib import Path

from tests.support.desk import Desk, read_rows, write_rows
from tests.support.projects import german
