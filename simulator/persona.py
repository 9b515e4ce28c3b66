"""A kind of worker: how they read, decide and act.

Each number is the persona's median. Every worker draws their own value around it, so that
personas overlap as real people do. The defaults describe a careful worker.
"""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1000)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Refuses unknown keys, so that a typing slip is never silently ignored."""


class Reading(Settings, frozen=True):
    reading_seconds: Amount = 4.5  # for 100 characters
    skips: Share = 0.0004  # tasks answered unread
    tires: Share = 0  # further tasks skipped, once fatigue has set in
    pretends: Share = 0.3  # skipped tasks on which the button is held all the same
    from_page: Share = 0  # tasks read from the page's source, with no press of the button
    rereads: Amount = 0.15  # further looks at a task


class Deciding(Settings, frozen=True):
    accuracy: Share = 0.95  # on a task of middling difficulty, when it was read
    confuses: Share = 0  # how often one label is taken for another, always the same pair
    habit: Share = 0.5  # guesses that go to a favorite label
    zigzags: Share = 0  # in a survey, inattentive respondents who answer in a pattern
    commonest: Share = 0  # and those who give each item's commonest answer
    copies: Share = 0  # answers taken from a sheet that all who copy share
    asks: Share = 0  # tasks passed to a chatbot, which is as accurate as such a worker
    changes: Amount = 0.03  # changes of mind for each task
    bias: Annotated[float, Meta(ge=-1, le=1)] = 0  # added to ratings, as a share of the range
    spread: Amount = 1  # how widely a rating scale is used


class Acting(Settings, frozen=True):
    handling_seconds: Amount = 2.2  # to choose and submit
    jitter: Annotated[float, Meta(ge=0, le=3)] = 0.4  # spread of log times from task to task
    pauses: Share = 0.015  # tasks interrupted by something else
    stamina: Amount = 1  # above 1, tends to be among those who do the most tasks
    automated: Share = 0  # workers whose browser says that a script drives it


class Persona(Settings, frozen=True):
    reads: Reading = Reading()
    decides: Deciding = Deciding()
    acts: Acting = Acting()
    variety: Annotated[float, Meta(ge=0, le=3)] = 1  # 0 makes all its workers alike
