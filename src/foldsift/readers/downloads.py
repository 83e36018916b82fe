"""Data from GEO, OpenML or a URL, kept in the user's cache."""

import gzip
import hashlib
import json
import os
import re
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
import tenacity

from foldsift.core.cache import cache_folder
from foldsift.core.errors import InputError, listing
from foldsift.core.files import checksum

ATTEMPTS, FIRST_WAIT, TIMEOUT, MAX_BYTES = 4, 1.0, 60, 20 << 30
SOURCES = ("geo", "openml", "url")


class _NotThereError(InputError):
    pass


def resolve(source: dict[str, Any]) -> dict[str, Any]:
    """A dataset's settings with a `path`, downloading the file if it is not cached."""
    options = {key: value for key, value in source.items() if key not in (*SOURCES, "sha256")}
    sha256 = _has_hash("sha256", source.get("sha256"))
    if "geo" in source:
        return {"path": _geo(source["geo"].upper(), sha256)} | options
    if "openml" in source:
        found = _openml(source["openml"], sha256)
        return found | options | {"exclude": found["exclude"] + options.get("exclude", [])}
    if "url" in source:
        return {"path": _fetch(source["url"], sha256, version=source.get("sha256", ""))} | options
    return options


def _geo(accession: str, verify: Callable[[Path], None]) -> Path:
    """`accession` is a series, or a series and one of its platforms as in GSE1456-GPL96."""
    series = accession.partition("-")[0]
    server = os.environ.get("FOLDSIFT_GEO_URL", "https://ftp.ncbi.nlm.nih.gov")
    folder = f"{server}/geo/series/{re.sub(r'[0-9]{1,3}$', 'nnn', series)}/{series}/matrix/"
    try:
        return _fetch(f"{folder}{accession}_series_matrix.txt.gz", verify)
    except _NotThereError:
        try:
            index = requests.get(folder, timeout=TIMEOUT).text
        except requests.RequestException:
            index = ""
    if found := sorted(set(re.findall(rf"({series}(?:-GPL\d+)?)_series_matrix", index))):
        raise InputError(f"GEO has a matrix for each platform of {series}. Choose one of {listing(found, 12)}.")
    raise InputError(f"GEO has no series matrix for {accession}. Check the accession, and that the series is public.")


def _openml(number: int, verify: Callable[[Path], None]) -> dict[str, Any]:
    def described(path: Path) -> dict[str, Any]:
        return json.loads(path.read_bytes())["data_set_description"]

    def as_list(value: str | list[str]) -> list[str]:
        return [name.strip(" \"'") for name in (value.split(",") if isinstance(value, str) else value)]

    server = os.environ.get("FOLDSIFT_OPENML_URL", "https://www.openml.org")
    about = described(_fetch(f"{server}/api/v1/json/data/{number}", lambda path: described(path)["url"]))
    path = _fetch(about["url"], _has_hash("md5", about.get("md5_checksum")), name=f"{number}.arff")
    try:
        verify(path)
    except ValueError as error:
        raise InputError(f"OpenML dataset {number}: {error}.") from None
    roles = {"label": about.get("default_target_attribute"), "id": about.get("row_id_attribute")}
    return {"path": path, "exclude": as_list(about.get("ignore_attribute", []))} | {
        key: name for key, name in roles.items() if name
    }


def _has_hash(kind: str, expected: str | None) -> Callable[[Path], None]:
    def verify(path: Path) -> None:
        if expected and (found := checksum(path, kind)) != expected.lower():
            raise ValueError(f"its {kind} is {found}, not {expected}")

    return verify


def _fetch(url: str, verify: Callable[[Path], object], name: str = "", version: str = "") -> Path:
    """Only a whole, verified file ever gets its final name."""
    name = name or re.sub(r"[^\w.-]", "_", unquote(urlsplit(url).path.rpartition("/")[2])).lstrip(".") or "data"
    folder = cache_folder("downloads") / hashlib.sha256((url + version).encode()).hexdigest()[:16]
    folder.mkdir(exist_ok=True)
    draft, target = folder / f".{uuid.uuid4().hex}", folder / name[-100:]

    @tenacity.retry(
        retry=tenacity.retry_if_exception(lambda error: not isinstance(error, InputError | KeyboardInterrupt)),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=tenacity.wait_exponential(FIRST_WAIT),
    )
    def attempt() -> Path:
        try:
            if not target.exists():
                _download(url, draft)
                if name.endswith(".gz"):  # the only sign of a cut when the server states no length
                    with gzip.open(draft) as file:
                        file.seek(MAX_BYTES)
            verify(target if target.exists() else draft)
            return target if target.exists() else draft.replace(target)
        except (ValueError, KeyError):
            target.unlink(missing_ok=True)
            raise
        finally:
            draft.unlink(missing_ok=True)

    try:
        return attempt()
    except tenacity.RetryError as error:
        raise InputError(
            f"could not download {url} in {ATTEMPTS} attempts: {error.last_attempt.exception()}. "
            "Try again later, or give a local path."
        ) from None


def _download(url: str, path: Path) -> None:
    with requests.get(url, stream=True, timeout=TIMEOUT, headers={"Accept-Encoding": "identity"}) as reply:
        # OpenML answers 412 for an unknown dataset.
        if 400 <= reply.status_code < 500 and reply.status_code not in (408, 429):
            raise _NotThereError(f"{url} answered {reply.status_code} {reply.reason}. Check the address or the ID.")
        reply.raise_for_status()
        declared = int(reply.headers.get("Content-Length", 0))
        with path.open("wb") as file:
            for chunk in reply.iter_content(1 << 20) if declared <= MAX_BYTES else ():
                if file.write(chunk) and file.tell() > MAX_BYTES:
                    break
    if max(declared, path.stat().st_size) > MAX_BYTES:
        raise InputError(f"{url} is larger than the limit of {MAX_BYTES >> 30} GB.")
    if not path.stat().st_size:
        raise ValueError("the reply was empty")
