"""Plays a simulated crowd through real browsers. Needs the `browser` extra."""

from .launch import find_chromium, launch_chromium
from .played import Played
from .player import play

__all__ = ["Played", "find_chromium", "launch_chromium", "play"]
