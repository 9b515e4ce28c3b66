"""The one error type for faults that a user can mend."""


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the fix."""
