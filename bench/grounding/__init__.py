"""Fits the head of the neural judge's claim scoring, and builds the graph that runs its model."""
