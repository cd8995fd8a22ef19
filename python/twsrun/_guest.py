"""The entry point of the process that runs users' Python processors for twsrun."""

import os
from typing import Any

from twsrun import _child


def main() -> None:
    def start(connection: Any) -> Any:
        from twsrun._processors import Processors

        return Processors(connection).handle

    _child.serve(start)
    os._exit(0)  # a thread of the user's must not keep the process alive
