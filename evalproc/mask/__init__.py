"""Secrets and personal data to placeholders, before anything is stored or sent."""

from evalproc.mask.masker import Masker

__all__ = ["Masker"]
