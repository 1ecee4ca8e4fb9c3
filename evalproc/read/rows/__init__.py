"""Data sets: files of rows, as people and other tools write them."""

from evalproc.read.rows.dataset import Row, read_rows

__all__ = ["Row", "read_rows"]
