"""The `crowdtell` command, made of the modules in `commands`."""

import io
import keyword
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from crowdtell import commands
from crowdtell.schema import InputError


class Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # Windows gives redirected output a legacy encoding, which lacks most of the world's labels.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
                stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")
        return super().main(*args, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        # A trailing underscore frees a keyword, as in `import_`.
        modules = pkgutil.iter_modules(commands.__path__)
        return [module.name.rstrip("_") for module in modules if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = f"{cmd_name}_" if keyword.iskeyword(cmd_name) else cmd_name
        return import_module(f"{commands.__name__}.{module}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pager closes
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="crowdtell")
def main() -> None:
    """Quality control for crowd work: the right labels, and whom to trust.

    \b
    Example:
      crowdtell analyze answers.csv --out results
    """
