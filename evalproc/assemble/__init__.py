"""Pieces to subjects: calls, twins, runs and conversations. It does no I/O and has no clock."""
