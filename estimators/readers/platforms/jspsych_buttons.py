"""jsPsych records a button by its position, which means nothing where buttons were shuffled."""

import pandas as pd

from crowdtell.schema.columns import KNOWN

from ...phrases import quote
from ..cells import as_text, text_column
from ..columns import Agreement, key_codes, label_codes, varies
from ..nested import expecting, parse_all
from ..source import Source

POSITIONS = ("response", "button_pressed")
BUTTON_LISTS = ("choices", "button_order", "buttons", "button_labels", "options")


def name_shuffled_buttons(source: Source, answers: pd.DataFrame) -> pd.DataFrame:
    """With labels for positions, where the order of buttons was saved and differs within tasks."""
    pressed = source.cells("trial_type").str.contains("button") & answers["label"].str.isdecimal()
    chosen = source.chosen(list(source.table.columns))
    if not pressed.any() or not set(chosen) <= set(POSITIONS):
        return answers
    name = source.find(*BUTTON_LISTS) or ""
    listed = pressed & source.cells(name).str.startswith("[")
    if not listed.equals(pressed):
        _check_positions(source, answers[pressed & ~listed])
    lists = source.cells(name)[listed]
    if lists.empty or (lists.groupby(answers["task"]).nunique() == 1).all():
        return answers
    with expecting(quote(name)):
        buttons = parse_all(lists)
        for column in ("label", KNOWN):
            labels = map(_label_at, answers.loc[listed, column].tolist(), buttons)
            answers.loc[listed, column] = text_column(labels, lists.index)
    source.notes.append(f"Took each button's label from {quote(name)}, as buttons were shuffled.")
    return answers


def _label_at(position: str, buttons: list) -> str:
    is_position = position.isdecimal() and int(position) < len(buttons)
    return as_text(buttons[int(position)]) if is_position else position


def _check_positions(source: Source, answers: pd.DataFrame) -> None:
    """Without the order, a shuffle shows in the right position, or in the lack of agreement."""
    known = answers[answers[KNOWN] != ""]
    gold_moves = len(known) > 0 and varies(known[KNOWN], known["task"])
    if gold_moves or Agreement.of(key_codes(answers["task"]), label_codes(answers["label"])).absent:
        sign = (
            "the right one differs within tasks" if gold_moves else "workers agree only by chance"
        )
        source.doubt(
            f"the responses are positions of buttons, which may have been shuffled, as {sign}; "
            "save each trial's `choices`, or a column with the chosen label",
            "label",
        )
