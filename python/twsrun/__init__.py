"""Runs a twsrun processor, written in Go, under Spark's transformWithState."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from twsrun._host import GoProcessor

__all__ = ["GoProcessor"]


def __getattr__(name: str) -> Any:
    # Imported on demand, so that twsrun can say what to install if pyspark is missing.
    if name != "GoProcessor":
        raise AttributeError(f"module 'twsrun' has no attribute {name!r}")
    from twsrun._host import GoProcessor

    return GoProcessor
