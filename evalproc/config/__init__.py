"""Typed settings, read from one YAML file and the environment."""

from evalproc.config.loading import config_file, load_settings, located
from evalproc.config.settings import Settings

__all__ = ["Settings", "config_file", "load_settings", "located"]
