"""Fetching one file into the user's cache. Only a whole, verified file ever gets its final name."""

import gzip
import hashlib
import re
import uuid
from collections.abc import Callable, Collection
from email.message import Message
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import requests
import tenacity
from urllib3 import Retry

from foldsift.core.cache import cache_folder
from foldsift.core.errors import InputError
from foldsift.core.files import checksum

ATTEMPTS, FIRST_WAIT, LONGEST_WAIT, TIMEOUT, MAX_BYTES = 4, 1.0, 120, 60, 20 << 30
Check = Callable[[Path], object]  # raises ValueError or KeyError


class NotThereError(InputError):
    pass


class _TryAgainError(OSError):
    def __init__(self, reply: requests.Response) -> None:
        super().__init__(f"it answered {reply.status_code} {reply.reason}")
        self.status, self.seconds = reply.status_code, Retry().get_retry_after(reply.raw) or 0


def has_hash(kind: str, expected: str | None) -> Check:
    def verify(path: Path) -> None:
        if expected and (found := checksum(path, kind)) != expected.lower():
            raise ValueError(f"its {kind} is {found}, not {expected}")

    return verify


def fetch(url: str, verify: Check, name: str = "", version: str = "", passing: Collection[int] = ()) -> Path:
    """`passing` are the statuses that this server also gives for a moment. A `name` ending in .html allows a page."""
    folder = cache_folder("downloads") / hashlib.sha256((url + version).encode()).hexdigest()[:16]
    folder.mkdir(exist_ok=True)

    def wait(state: tenacity.RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "seconds", 0)
        return min(max(asked, tenacity.wait_exponential(FIRST_WAIT)(state)), LONGEST_WAIT)

    is_passing = tenacity.retry_if_exception(
        lambda error: isinstance(error, Exception) and not isinstance(error, InputError)
    )

    @tenacity.retry(retry=is_passing, stop=tenacity.stop_after_attempt(ATTEMPTS), wait=wait)
    def attempt() -> Path:
        kept, draft = next(folder.glob("[!.]*"), None), folder / f".{uuid.uuid4().hex}"
        try:
            target = kept or folder / _download(url, draft, name, passing)
            with (kept or draft).open("rb") as file:
                if re.match(rb"\s*<(!doctype html|html|head|script)", file.read(200), re.I) and not name.endswith(
                    ".html"
                ):
                    raise ValueError("it answered with a web page, and not with data")
            verify(kept or draft)
            return kept or draft.replace(target)
        except (ValueError, KeyError):
            (kept or draft).unlink(missing_ok=True)
            raise
        finally:
            draft.unlink(missing_ok=True)

    try:
        return attempt()
    except tenacity.RetryError as error:
        cause = error.last_attempt.exception()
        kind = NotThereError if getattr(cause, "status", None) == 404 else InputError
        raise kind(
            f"could not download {url} in {ATTEMPTS} attempts: {cause}. Try again later, or give a local path."
        ) from None


def _download(url: str, path: Path, name: str, passing: Collection[int]) -> str:
    """Returns the name to keep it under."""
    with requests.get(url, stream=True, timeout=TIMEOUT, headers={"Accept-Encoding": "identity"}) as reply:
        status = reply.status_code
        # OpenML gives 412 both for an unknown dataset and, with the code 107, for "try again".
        if (
            status >= 500
            or status in (408, 429, *passing)
            or (status == 412 and re.search(r"code\W+107\b", reply.text))
        ):
            raise _TryAgainError(reply)
        if status >= 400:
            raise NotThereError(f"{url} answered {status} {reply.reason}. Check the address or the ID.")
        declared = int(reply.headers.get("Content-Length", 0))
        with path.open("wb") as file:
            for chunk in reply.iter_content(1 << 20) if declared <= MAX_BYTES else ():
                if file.write(chunk) and file.tell() > MAX_BYTES:
                    break
        name = name or _name_of(reply)
    if max(declared, path.stat().st_size) > MAX_BYTES:
        raise InputError(f"{url} is larger than the limit of {MAX_BYTES >> 30} GB.")
    if not path.stat().st_size:
        raise ValueError("the reply was empty")
    with path.open("rb") as file:
        if not name.lower().endswith(".gz") or file.read(2) != b"\x1f\x8b":
            return re.sub(r"(?i)\.gz$", "", name)  # a server that calls gzip its encoding has it unpacked on the way
    with gzip.open(path) as file:  # the only sign of a cut when the server states no length
        file.seek(MAX_BYTES)
    return name


def _name_of(reply: requests.Response) -> str:
    """From the headers, the query or the path: the first that has a file's ending."""
    (headers := Message())["Content-Disposition"] = reply.headers.get("Content-Disposition", "")
    addresses = [urlsplit(step.url) for step in (*reply.history, reply)]
    options = [headers.get_filename(""), *(value for address in addresses for _, value in parse_qsl(address.query))]
    options = [unquote(text).rpartition("/")[2] for text in (*options, *(address.path for address in addresses))]
    name = next((text for text in options if re.search(r"\.[a-z]\w{1,4}$", text, re.I)), "data")
    return re.sub(r"[^\w.-]", "_", name).lstrip(".")[-100:]
