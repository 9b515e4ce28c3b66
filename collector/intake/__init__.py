"""From a request's bytes to an acknowledgment, whichever server carries them."""

from .intake import Intake, Sender
from .reply import Refusal, Reply

__all__ = ["Intake", "Refusal", "Reply", "Sender"]
