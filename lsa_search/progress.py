"""How a long job tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]  # the step, how much is done, and of how much


def quiet(step: str, done: float, total: float) -> None:
    """Shows no progress."""
