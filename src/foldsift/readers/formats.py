"""Which module reads which file."""

from pathlib import Path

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
# Formats that come as two files of one name.
COMPANIONS = {".data": ".names", ".names": ".data", ".gct": ".cls"}


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def suffix_of(path: Path) -> str:
    return uncompressed(path).suffix.lower()


def companion(path: Path) -> Path | None:
    wanted = COMPANIONS.get(suffix_of(path))
    endings = [spelt + packed for spelt in (wanted, wanted.upper()) for packed in ("", *COMPRESSIONS)] if wanted else []
    return next(filter(Path.is_file, (uncompressed(path).with_suffix(ending) for ending in endings)), None)


def readers_of(path: Path | None) -> list[str]:
    """The modules that may read this file; all of them if it is yet to be downloaded."""
    by_content = sorted({"delimited", *SIGNATURES.values()})
    if path is None:
        return sorted({*by_content, *READERS.values()})
    return [READERS[suffix_of(path)]] if suffix_of(path) in READERS else by_content
