"""Where the product's own files and the user's stored data lie."""

import os
from pathlib import Path

from platformdirs import user_data_path

CONFIG = Path(__file__).parent / "config"


def home() -> Path:
    """`RMDD_HOME`, created private to the user if it is new."""
    path = Path(os.environ.get("RMDD_HOME") or user_data_path("rmdd")).expanduser()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path
