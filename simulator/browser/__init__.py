"""Plays a simulated crowd through real browsers. Needs the `browser` extra."""

from .launch import find_chromium, launch_chromium

__all__ = ["find_chromium", "launch_chromium"]
