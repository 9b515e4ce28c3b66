"""Scenarios from presets, TOML files and keyword arguments."""

import tomllib
from collections.abc import Mapping
from math import ceil
from pathlib import Path
from typing import Any

import msgspec

from crowdtell.schema import InputError

from .kinds import KINDS, kind_of
from .scenario import Count, Scenario

Table = dict[str, Any]
PRESETS = {path.stem: path for path in sorted(Path(__file__).parent.glob("presets/*.toml"))}
PERSONAS = {path.stem: path for path in sorted(Path(__file__).parent.glob("personas/*.toml"))}
REPLACED_WHOLE = ("labels", "mix")


def load_scenario(preset: str | Path | Scenario = "demo", **changes: Any) -> Scenario:
    """Read and check a scenario.

    preset: a name in `PRESETS`, a TOML file or a `Scenario`.
    changes: new values for any of its settings.

    Returns a `Scenario`.

    >>> from crowdtell.simulator import load_scenario
    >>> scenario = load_scenario("ratings", tasks=50)
    >>> scenario.kind, scenario.tasks
    ('rating', 50)
    """
    try:
        settings = _change(_settings(preset), msgspec.to_builtins(changes, enc_hook=_plain))
        own = settings.get("personas", {})
        names = dict.fromkeys([*own, *settings.get("mix", ["careful"])])
        settings["personas"] = {name: _persona(name, own) for name in names}
        scenario = msgspec.convert(settings, Scenario)
    except msgspec.ValidationError as error:
        raise InputError(f"bad simulation setting: {error}".replace("$.", "")) from error
    kind_of(scenario)  # checks the kind's own settings
    return scenario


def _plain(value: Any) -> Any:
    """Lets settings be NumPy numbers, arrays and pandas series."""
    return value.to_dict() if hasattr(value, "to_dict") else value.tolist()


def _settings(preset: str | Path | Scenario) -> Table:
    if isinstance(preset, Scenario):
        return msgspec.to_builtins(preset)
    path = PRESETS.get(str(preset), Path(preset))
    if not path.is_file():
        raise InputError(f"{preset} is neither a file nor a preset ({', '.join(PRESETS)})")
    own = _read(path)
    base = own.pop("base", None)
    if base is not None and str(base) not in PRESETS:
        raise InputError(f"the base {base!r} is not a preset ({', '.join(PRESETS)})")
    return _change(_settings(base) if base else {}, own)


def _read(path: Path) -> Table:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error


def _change(settings: Table, changes: Table) -> Table:
    kind = str(changes.get("kind"))
    if kind in KINDS and kind != settings.get("kind"):
        changes = KINDS[kind].DEFAULTS | changes
    for name in REPLACED_WHOLE:
        if isinstance(changes.get(name), list | tuple):
            changes[name] = dict.fromkeys(map(str, changes[name]), 1)
    changed = _merge(settings, changes)
    for name in (*REPLACED_WHOLE, "personas"):
        if not isinstance(changed.get(name, {}), dict):
            raise InputError(f"`{name}` must be a table of names")
    return changed | _sizes(changed, changes)


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Table:
    merged = dict(base)
    for name, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merge(base[name], value) if nested and name not in REPLACED_WHOLE else value
    return merged


class _Sizes(msgspec.Struct):
    tasks: Count = Scenario().tasks
    workers: Count = Scenario().workers
    answers_per_task: Count = Scenario().answers_per_task
    answers_per_worker: Count | None = None


def _sizes(settings: Table, changes: Table) -> Table:
    """With a set number of answers per worker, the tasks follow from the workers or the reverse."""
    size = msgspec.convert(settings, _Sizes)
    if settings.get("survey") is not None:
        if changes.get("answers_per_task", size.workers) != size.workers:
            raise InputError("in a survey everyone answers every item: set `workers`")
        return {"answers_per_task": size.workers}
    if size.answers_per_worker is None:
        return {}
    if "tasks" not in changes:
        return {"tasks": max(size.workers * size.answers_per_worker // size.answers_per_task, 1)}
    workers = ceil(size.tasks * size.answers_per_task / size.answers_per_worker)
    if changes.get("workers", workers) != workers:
        raise InputError("with `answers_per_worker`, set `tasks` or `workers` but not both")
    return {"workers": workers}


def _persona(name: str, own: Table) -> Table:
    """A user's persona changes its `base`, or else the shipped persona of the same name."""
    changes = msgspec.convert(own.get(name, {}), Table).copy()
    is_new = name in own and name not in PERSONAS
    base = str(changes.pop("base", "careful" if is_new else name))
    if base not in PERSONAS:
        raise InputError(f"there is no persona named {base!r} ({', '.join(PERSONAS)})")
    return _merge(_read(PERSONAS[base]), changes)
