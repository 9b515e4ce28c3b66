"""What a user may say about their files, in Python or on the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

Names = str | Sequence[str] | None

# Columns that no file has, and any option may name.
ROW = ":row"  # the row's number
FILE = ":file"  # the name of the file or sheet
NOBODY = ":none"  # a worker of its own for each answer
KEY = ":key"  # of a JSON object whose values are the rows


@dataclass(frozen=True)
class Options:
    """docs/files.md explains each. Whatever is left out must be plain from the file.

    task, worker: the column that holds each, or the columns that do together.
    label: the column or columns that hold answers; `*` matches any text.
    question, seconds, gold_column: the column that holds each.
    group: the column with your own groups of workers. It keeps its name, for `analyze`.
    machine: the workers, or the columns of answers, that are models; or `:none`.
    kind: `single`, `multi`, `rating`, `pair` or `text`, for all questions or by question.
    wide: there is a column for each worker.
    unnest: the columns, or paths into JSON, whose lists have an answer in each item.
    where: the rows to keep, as `COLUMN=VALUE` or `COLUMN!=VALUE`, or as values by column.
    missing: the text, such as `NA`, that stands for no answer.
    separator: what joins the labels of a multi-select.
    case_sensitive: whether `a` and `A` are different labels.
    date_order: `dmy` or `mdy`, for dates such as 01/03/2024 where both fit.
    keep_withdrawn: keep the answers of participants who returned their Prolific submission.
    no_header: the first row is data. The columns are `column1`, `column2` and so on.
    sheet: the sheet or sheets of a workbook; `*` matches any text.
    encoding: of text files that are not UTF-8.
    """

    no_header: bool = False
    sheet: Names = None
    encoding: str | None = None
    unnest: Names = None
    where: Names | Mapping[str, Any] = None
    wide: bool = False
    task: Names = None
    worker: Names = None
    question: str | None = None
    label: Names = None
    seconds: str | None = None
    gold_column: str | None = None
    kind: str | Mapping[str, str] | None = None
    missing: Names = None
    separator: str | None = None
    case_sensitive: bool | None = None
    keep_withdrawn: bool = False
    group: str | None = None
    date_order: str | None = None
    machine: Names = None

    def listed(self, option: str) -> list[str]:
        """An option's values, as the command line gives them."""
        value = getattr(self, option)
        if isinstance(value, Mapping):
            pairs = ((name, each) for name, values in value.items() for each in _listed(values))
            return [f"{name}={each}" if name else each for name, each in pairs]
        return _listed(value)

    def given(self) -> dict[str, Any]:
        """The options that were not left out."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {f.name: value for f, value in values if value != f.default and self.listed(f.name)}

    def arguments(self) -> list[str]:
        """The same options for `crowdtell analyze`."""
        words = []
        for name, value in self.given().items():
            flag = "--" + name.replace("_", "-")
            if isinstance(value, bool):
                words.append(flag if value else "--ignore-case")
            else:
                words += [word for each in self.listed(name) for word in (flag, each)]
        return words


def _listed(value: Any) -> list[str]:
    if isinstance(value, list | tuple | set):
        return [str(each) for each in value]
    return [] if value is None else [str(value)]
