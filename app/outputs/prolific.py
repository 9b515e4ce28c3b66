"""Lists of participants to paste into Prolific. Verdicts decide invitations, and never pay."""

from dataclasses import dataclass

import pandas as pd

from crowdtell.estimators.phrases import count, some
from crowdtell.schema.events import ANONYMOUS
from crowdtell.schema.strings import STR

SUBMITTED = ("AWAITING REVIEW", "APPROVED", "PARTIALLY APPROVED", "REJECTED", "SCREENED OUT")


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
        silent = submissions[
            submissions["status"].isin(SUBMITTED) & ~submissions["participant"].isin(participant)
        ]["participant"]
        approve = [*participant.dropna(), *silent]
        notes = _account(participant, list(silent))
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


def _account(participant: pd.Series, silent: list[str]) -> list[str]:
    notes = [f"Joined {count(participant.count(), 'worker')} to Prolific submissions."]
    if len(strangers := participant.index[participant.isna()]):
        notes.append(
            f"Found no submission for {count(len(strangers), 'worker')}, left off the Prolific "
            f"lists: {some(strangers)}. --worker names the column with their Prolific ids."
        )
    if silent:
        notes.append(
            f"Found no answers for {count(len(silent), 'submission')}, "
            f"still on the approval list: {some(silent)}."
        )
    return notes
