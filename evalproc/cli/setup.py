"""The first step of most commands."""

from pathlib import Path

from evalproc.config import load_settings, located
from evalproc.rules.planner import Planner


def load_planner(config: Path | None) -> Planner:
    """Reads and compiles the config. A mistake in it comes with its file and line."""
    settings = load_settings(config)
    with located(config):
        return Planner(settings)
