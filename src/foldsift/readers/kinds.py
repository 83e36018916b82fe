"""Which module reads which file."""

import re
from pathlib import Path
from typing import Any

PATH_KEYS = ("path", "samples")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}

# Each is a module here with `read(path, request) -> Table`. Any other file is delimited text.
READERS = {
    ".arff": "arff",
    ".data": "c45",
    ".gct": "gct",
    ".h5ad": "h5ad",
    ".mat": "matlab",
    ".names": "c45",
    ".xlsm": "xlsx",
    ".xlsx": "xlsx",
}
# Formats that end in .txt are known by a word near their start.
SIGNATURES = {"!Series_": "geo", "!Sample_": "geo", "Majority protein IDs": "maxquant"}
NOT_READ = {
    "^HEADER": "it is a SomaScan ADAT file. Read it with SomaDataIO, and save that table as CSV.",
    "NPX data": "it is in Olink's wide layout, which has several header rows. Export it in the long layout instead.",
}
# Formats that come as two files of one name.
COMPANIONS = {".data": ".names", ".names": ".data", ".gct": ".cls"}


def is_frame(source: Any) -> bool:
    return hasattr(source, "iloc")


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def suffix_of(path: Path) -> str:
    return uncompressed(path).suffix.lower()


def companion(path: Path) -> Path | None:
    wanted = COMPANIONS.get(suffix_of(path))
    endings = [spelt + packed for spelt in (wanted, wanted.upper()) for packed in ("", *COMPRESSIONS)] if wanted else []
    return next(filter(Path.is_file, (uncompressed(path).with_suffix(ending) for ending in endings)), None)


def files_of(source: dict[str, Any]) -> dict[str, Path]:
    """The local files behind a dataset's entry in a config, by their keys."""
    files = {key: Path(source[key]) for key in PATH_KEYS if key in source}
    files |= {"names": Path(source["names"])} if Path(source.get("names", "")).is_absolute() else {}
    beside = companion(files["path"]) if "path" in files else None
    return files | ({"companion": beside} if beside else {})


def name_of(source: str | Path) -> str:
    """A dataset's name, from its file's."""
    return re.sub(r"[^\w.-]+", "_", uncompressed(Path(source)).stem).strip("._-")[:24] or "data"
