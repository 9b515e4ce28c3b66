"""When odd cells are few enough to be errors."""

RARE = 0.005


def is_rare(cells: int, among: int) -> bool:
    """Whether so few cells are errors, which must not change how the others are read."""
    return cells <= max(1, RARE * among) and cells < 0.1 * among
