"""The browser snippet. This file lets `importlib.resources` find its bundle."""
