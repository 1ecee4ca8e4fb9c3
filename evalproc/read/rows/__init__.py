"""Data sets: files of rows, as people and other tools write them."""

from evalproc.read.rows.dataset import Row, read_rows, row_of
from evalproc.read.rows.layouts import PARTS

__all__ = ["PARTS", "Row", "read_rows", "row_of"]
