"""Aggregators for single-choice questions."""
