"""Datasets that lie elsewhere: at GEO, at OpenML or behind a URL."""

import html
import json
import os
import re
import warnings
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from foldsift.core.errors import InputError, listing
from foldsift.readers.downloads import Check, NotThereError, fetch, has_hash
from foldsift.readers.text.lines import read_lines

SOURCES = ("geo", "openml", "url")
GEO_HICCUPS = (403, 404)


def resolve(source: dict[str, Any]) -> dict[str, Any]:
    """A dataset's settings with a `path`, downloading what is not cached."""
    options = {key: value for key, value in source.items() if key not in (*SOURCES, "sha256")}
    sha256 = has_hash("sha256", source.get("sha256"))
    if "geo" in source:
        return _geo(source["geo"].upper(), sha256, wants_names="names" not in options) | options
    if "openml" in source:
        found = _openml(source["openml"], sha256)
        others = [name for name in found["exclude"] if name != options.get("label")]
        others += (
            [found["label"]] if "label" in found and options.get("label", found["label"]) != found["label"] else []
        )
        return found | options | {"exclude": others + options.get("exclude", [])}
    if "url" in source:
        return {"path": fetch(source["url"], sha256, version=source.get("sha256", ""))} | options
    return options


def _geo_folder(kind: str, accession: str) -> str:
    server = os.environ.get("FOLDSIFT_GEO_URL", "https://ftp.ncbi.nlm.nih.gov")
    return f"{server}/geo/{kind}/{re.sub(r'[0-9]{1,3}$', 'nnn', accession)}/{accession}"


def _geo(accession: str, verify: Check, wants_names: bool) -> dict[str, Any]:
    """`accession` is a series, or a series and one of its platforms as in GSE1456-GPL96."""
    series = accession.partition("-")[0]
    matrix = _series_matrix(series, accession, verify)
    lines = [line for _, line in read_lines(matrix)]
    if not any(line.startswith("!series_matrix_table_end") and "ID_REF" in before for before, line in pairwise(lines)):
        platform = re.search(r"!Sample_platform_id\W+(GPL\d+)", "\n".join(line[:60] for line in lines[:500]))
        if not (platform and wants_names):
            return {"path": matrix}
        annotation = f"{_geo_folder('platforms', platform[1])}/annot/{platform[1]}.annot.gz"
        return {
            "path": matrix,
            "names": _first_of(annotation, f"{_geo_folder('series', series)}/soft/{series}_family.soft.gz"),
        }

    server = os.environ.get("FOLDSIFT_GEO_URL", "https://www.ncbi.nlm.nih.gov")
    links = _links(f"{server}/geo/download/?acc={series}", "raw_counts")
    addresses = {
        word: [server + urlsplit(link)._replace(scheme="", netloc="").geturl() for link in links if word in link]
        for word in ("raw_counts", "annot.tsv.gz")
    }
    if not addresses["raw_counts"]:
        raise InputError(
            f"{series} has no values in its series matrix, and NCBI lists no counts for it. Download the counts from "
            f"its supplementary files, and give them with --samples {matrix}"
        )
    counts = fetch(addresses["raw_counts"][0], lambda _: None, passing=GEO_HICCUPS)
    return {"path": counts, "samples": matrix, "names": _first_of(*addresses["annot.tsv.gz"]) if wants_names else None}


def _series_matrix(series: str, accession: str, verify: Check) -> Path:
    folder = f"{_geo_folder('series', series)}/matrix/"
    try:
        return fetch(f"{folder}{accession}_series_matrix.txt.gz", verify, passing=GEO_HICCUPS)
    except NotThereError:
        found = sorted({*re.findall(rf"({series}(?:-GPL\d+)?)_series_matrix", " ".join(_links(folder, series)))})
        if accession in found:
            raise
    if len(found) == 1 and accession == series:
        return fetch(f"{folder}{found[0]}_series_matrix.txt.gz", verify, passing=GEO_HICCUPS)
    if found:
        raise InputError(f"GEO has a matrix for each platform of {series}. Choose one of {listing(found, 12)}.")
    raise InputError(f"GEO has no series matrix for {accession}. Check the accession, and that the series is public.")


def _links(url: str, word: str) -> list[str]:
    """The addresses and file names on a page. One that lacks `word` is not kept, and gives none."""
    try:
        page = fetch(url, lambda path: path.read_bytes().index(word.encode()), "index.html", passing=GEO_HICCUPS)
    except InputError:
        return []
    return [html.unescape(link) for link in re.findall(r"""[^\s"'<>]+""", page.read_text("latin-1"))]


@cache
def _first_of(*urls: str) -> Path | None:
    """Gene symbols are a help, and no reason to stop."""
    for url in urls:
        try:
            return fetch(url, lambda _: None)
        except InputError:
            continue
    warnings.warn("GEO gave no gene symbols for this series. Give a file of them with `names`.", stacklevel=1)
    return None


def _openml(number: int, verify: Check) -> dict[str, Any]:
    def described(path: Path) -> dict[str, Any]:
        return json.loads(path.read_bytes())["data_set_description"]

    def as_list(key: str) -> list[str]:
        value = about.get(key) or []
        return [name.strip(" \"'") for name in (value.split(",") if isinstance(value, str) else value)]

    server = os.environ.get("FOLDSIFT_OPENML_URL", "https://www.openml.org")
    about = described(fetch(f"{server}/api/v1/json/data/{number}", lambda path: described(path)["url"]))
    path = fetch(about["url"], has_hash("md5", about.get("md5_checksum")), name=f"{number}.arff")
    try:
        verify(path)
    except ValueError as error:
        raise InputError(f"OpenML dataset {number}: {error}.") from None
    targets = as_list("default_target_attribute")
    roles = {key: found[0] for key, found in (("label", targets), ("id", as_list("row_id_attribute"))) if found}
    return {"path": path, "exclude": as_list("ignore_attribute") + targets[1:]} | roles
