"""A job's warnings and the cause of its failure go to its own log."""

import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

from foldsift.core.errors import InputError
from foldsift.core.files import write_file
from foldsift.core.threads import limit_libraries_to_this_thread

BAD_INPUT, FAILED, WARNING = "Bad input: ", "Failed: ", "Warning: "

_this_thread = threading.local()
_unwritten: dict[str, str] = {}  # a full disk must not hide the cause


class JobError(Exception):
    """The message is the first paragraph of the job's log."""


def say(text: str) -> None:
    with suppress(OSError):  # a closed pipe is no reason to lose a run
        print(text, file=sys.stderr, flush=True)


def job(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the argument `log`, which is written only if there is something to say."""

    @wraps(function)
    def logged(*arguments: Any, log: str, **named: Any) -> None:
        limit_libraries_to_this_thread()
        outer = getattr(_this_thread, "warnings", None)  # a batch calls other jobs
        _this_thread.warnings, warnings.showwarning, cause = [], _collect, []
        try:
            function(*arguments, **named)
        except InputError as error:
            cause = [f"{BAD_INPUT}{error}"]
        except (Exception, SystemExit) as error:  # an estimator's exit would leave the scheduler waiting
            cause = [f"{FAILED}{type(error).__name__}: {error}", traceback.format_exc()]
        warned, _this_thread.warnings = _this_thread.warnings, outer
        if paragraphs := cause + list(dict.fromkeys(warned)):
            try:
                write_file(log, "\n\n".join(paragraphs) + "\n")
            except OSError:
                _unwritten[log] = paragraphs[0]
        if cause:
            raise JobError(cause[0])

    return logged


def _collect(message: Warning | str, *_: Any, **__: Any) -> None:
    if getattr(_this_thread, "warnings", None) is not None:
        _this_thread.warnings.append(f"{WARNING}{message}")
    else:
        say(f"{WARNING}{message}")


def first_paragraph(log: str) -> str:
    """Empty if the job had nothing to say."""
    with suppress(OSError):
        return _unwritten.get(log) or Path(log).read_text("utf-8", "replace").partition("\n\n")[0].strip()
    return ""


# Python would show a warning only for the first job that meets it.
warnings.filterwarnings("always", category=UserWarning, module="foldsift")
