"""Wires the stages into a running service."""
