"""The one error type for faults that a user can fix."""


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the fix.

    >>> from crowdtell.schema import InputError
    >>> from crowdtell.simulator import simulate
    >>> try:
    ...     simulate(seed=-1)
    ... except InputError as error:
    ...     print(error)
    the seed cannot be negative
    """
