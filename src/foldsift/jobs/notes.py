"""A running batch keeps a note beside its output: when it began, and when it expects to end.

The run that started it sees one job, and on a cluster cannot tell whether that is running or in the queue.
"""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from foldsift.core.files import write_file
from foldsift.jobs.estimate import Estimator, Seconds, Task


class Note:
    """A note that cannot be written or read costs only the estimate."""

    def __init__(self, marker: str) -> None:
        self.path, self._began = Path(marker).with_suffix(".progress"), time.time()

    def write(self, left: Seconds) -> None:
        with suppress(OSError):
            write_file(self.path, json.dumps([self._began, *(time.time() + seconds for seconds in left)]))

    def following(self, members: list[Any]) -> Iterator[Any]:
        """Gives the folds or permutations one by one, and writes the note before each."""
        estimator = Estimator(dict.fromkeys(members, Task(("member",))))
        for member in members:
            estimator.start(member, time.time())
            self.write(estimator.left(time.time(), slots=1))
            yield member
            estimator.finish(member, time.time())

    def read(self) -> tuple[float, Seconds] | None:
        """How long the batch has run, and how long it has left."""
        with suppress(OSError, ValueError):
            began, *ends = json.loads(self.path.read_bytes())
            return max(0, time.time() - began), Seconds(*(max(0, end - time.time()) for end in ends))
        return None

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
