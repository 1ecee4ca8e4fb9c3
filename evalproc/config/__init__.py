"""Typed settings, read from one YAML file and the environment."""

from evalproc.config.settings import Settings

__all__ = ["Settings"]
