"""Aggregators for multi-select questions, each built on a single-choice one."""
