"""Lists to paste into Prolific. Verdicts decide invitations, and never pay."""

from dataclasses import dataclass

import pandas as pd

from crowdtell.estimators.phrases import count, some
from crowdtell.schema.events import ANONYMOUS
from crowdtell.schema.strings import STR

TO_APPROVE = "AWAITING REVIEW"


@dataclass(frozen=True)
class Roster:
    """The workers' table joined to any submissions, the lists by name, and what did not join."""

    workers: pd.DataFrame
    lists: dict[str, list[str]]
    notes: list[str]


def make_roster(
    workers: pd.DataFrame, everyone: pd.Index, submissions: pd.DataFrame | None
) -> Roster:
    """`everyone` also has those whose answers were all empty or free text."""
    ids = pd.Index([*workers.index, *everyone]).astype(STR).unique()
    participant = pd.Series(ids, ids)
    approve, notes = list(ids), []
    if submissions is not None:
        joined = _join(ids, submissions)
        participant = joined["participant"]
        waiting = submissions[submissions["status"] == TO_APPROVE]
        approve = list(waiting["submission"])
        notes = _join_notes(participant, waiting, submissions)
        columns = joined.iloc[: len(workers)].add_prefix("prolific_").set_axis(workers.index)
        workers = workers.join(columns)
    judged = participant.loc[workers.index.astype(STR)]
    allow, block = (
        judged[(workers["verdict"] == v).to_numpy()].dropna() for v in ("keep", "exclude")
    )
    lists = {"allowlist": set(allow) - set(block), "blocklist": set(block), "approve": set(approve)}
    named = {
        name: [x for x in sorted(lists[name]) if not x.startswith(ANONYMOUS)] for name in lists
    }
    return Roster(workers, named, notes)


def _join(ids: pd.Index, submissions: pd.DataFrame) -> pd.DataFrame:
    """Each worker's submission, whether they go by the participant's id or the session's."""
    keyed = pd.concat(
        submissions.set_axis(submissions[key].str.lower()) for key in ("participant", "submission")
    )
    return keyed[~keyed.index.duplicated()].reindex(ids.str.lower()).set_axis(ids)


def _join_notes(
    participant: pd.Series, waiting: pd.DataFrame, submissions: pd.DataFrame
) -> list[str]:
    notes = [f"Joined {count(participant.count(), 'worker')} to Prolific submissions."]
    if len(unmatched := participant.index[participant.isna()]):
        notes.append(
            f"Found no submission for {count(len(unmatched), 'worker')}, left off the Prolific "
            f"lists: {some(unmatched)}. --worker names the column with their Prolific ids."
        )
    others = submissions["status"].drop(waiting.index).str.lower().value_counts().sort_index()
    left_off = ", ".join(
        f"{times:,} {status or 'with no status'}" for status, times in others.items()
    )
    notes.append(
        f"The approval list has the {count(len(waiting), 'submission')} awaiting review"
        + (f", and not the others: {left_off}." if left_off else ".")
    )
    if len(unanswered := waiting["participant"][~waiting["participant"].isin(participant)]):
        notes.append(
            f"Found no answers for {count(len(unanswered), 'submission')}, "
            f"still on the approval list: {some(unanswered)}."
        )
    return notes
