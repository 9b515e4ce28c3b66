"""One module for each command, exporting it as `command`."""
