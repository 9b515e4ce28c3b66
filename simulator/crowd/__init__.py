"""Draws tasks, workers and their answers, as arrays."""
