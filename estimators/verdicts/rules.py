"""Exclusion rules that a researcher stated beforehand, applied exactly."""

import operator
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from crowdtell.schema import InputError

from ..phrases import quote, some

GivenRules = str | Path | Mapping[str, Any] | None
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
IN_WORDS = {
    "<": "less than {:g}",
    "<=": "{:g} or less",
    ">": "more than {:g}",
    ">=": "{:g} or more",
}
CONDITION = re.compile(r"\s*([<>]=?)\s*(-?\d*\.?\d+)\s*")
EXAMPLE = 'longstring = ">= 10"'


class Rule(NamedTuple):
    column: str
    comparison: str
    limit: float

    def __str__(self) -> str:
        return f"{self.column} {self.comparison} {self.limit:g}"

    def explain(self, value: float) -> str:
        excluded = IN_WORDS[self.comparison].format(self.limit)
        return f"{self.column} is {value:.4g}, and you exclude {excluded}"


class Rules(NamedTuple):
    """checks: the right answers, by task or question. exclude: any one of them excludes."""

    checks: Mapping[str, Any]
    exclude: list[Rule]


def read_rules(given: GivenRules) -> Rules:
    """From a TOML file, or a mapping of the same shape."""
    if isinstance(given, str | Path):
        try:
            given = tomllib.loads(Path(given).read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"the rules in {given} cannot be read as TOML: {error}") from error
    tables: dict[str, Any] = {"checks": {}, "exclude": {}} | dict(given or {})
    wrong = [name for name, table in tables.items() if not isinstance(table, Mapping)]
    if wrong := wrong or list(tables)[2:]:
        raise InputError(f"rules have the tables [checks] and [exclude], and not {some(wrong)}")
    exclude = []
    for column, conditions in tables["exclude"].items():
        for condition in conditions if isinstance(conditions, list) else [conditions]:
            if not (match := CONDITION.fullmatch(str(condition))):
                raise InputError(f"the rule for {quote(column)} must compare, as in {EXAMPLE}")
            exclude.append(Rule(column, match[1], float(match[2])))
    return Rules(tables["checks"], exclude)


def apply_rules(workers: pd.DataFrame, rules: list[Rule]) -> tuple[pd.DataFrame, dict[str, int]]:
    """The workers with the rules' verdicts in place of the model's, and how many met each rule."""
    usable = [name for name in workers.select_dtypes("number") if workers[name].notna().any()]
    if unknown := [rule.column for rule in rules if rule.column not in usable]:
        raise InputError(f"a rule names {some(unknown)}, but this job has {some(usable, 20)}")
    met = [COMPARISONS[rule.comparison](workers[rule.column], rule.limit) for rule in rules]
    broken = pd.Series("", workers.index, dtype=object)
    for rule, own in zip(rules, met, strict=True):
        values = workers[rule.column][own]
        broken[own] += [f"{rule.explain(value)}; " for value in values]
    excluded = broken != ""
    by_model = "The model says " + workers["verdict"] + ": " + workers["reason"]
    reasons = ("Excluded by your rules: " + broken.str[:-2] + ".").where(
        excluded, "Meets none of your exclusion rules. " + by_model
    )
    verdicts = excluded.map({True: "exclude", False: "keep"})
    counts = {str(rule): int(own.sum()) for rule, own in zip(rules, met, strict=True)}
    return workers.assign(verdict=verdicts, reason=reasons, settled=False), counts
