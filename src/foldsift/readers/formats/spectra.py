"""One mass spectrum a file, as m/z and intensity. In a folder, each class has its sub-folder."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.kinds import suffix_of, uncompressed
from foldsift.readers.options import Options, Request
from foldsift.readers.table import Table
from foldsift.readers.text.cells import separated
from foldsift.readers.text.grid import read_grid
from foldsift.readers.text.lines import read_lines

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab")


def is_spectrum(header: list[str]) -> bool:
    return len(header) == 2 and bool(re.fullmatch(r"m[/._]?z|mass", header[0], re.I)) and "int" in header[1].lower()


def read(path: Path, request: Request) -> Table:
    files = _files_in(path) if path.is_dir() else [path]
    for row, file in enumerate(files):
        try:
            ids, values = _read_spectrum(file, request.options)
            if row == 0:
                limits.check_size(len(files), len(ids))
                features, masses, X = ids, values[:, 0], np.empty((len(files), len(ids)))
            # Files round their m/z values differently, so allow a quarter of the step between two.
            elif (
                len(ids) != len(masses) or not (np.abs(values[:, 0] - masses) <= np.abs(np.gradient(masses)) / 4).all()
            ):
                raise InputError(f"its m/z values are not those of {files[0].name}. Bin all spectra to one grid.")
        except InputError as error:
            raise InputError(f"{file.relative_to(path)}: {error}" if path.is_dir() else str(error)) from None
        X[row] = values[:, 1]
    places = [file.relative_to(path) if path.is_dir() else Path(file.name) for file in files]
    annotations = {"class": [place.parts[0] for place in places]} if len(places[0].parts) > 1 else {}
    return Table(X, _sample_ids(places), features, annotations, samples_in="files")


def _files_in(folder: Path) -> list[Path]:
    """Those in sub-folders or, if there are none, those in the folder itself."""
    places = sorted(file.relative_to(folder) for file in folder.rglob("*") if suffix_of(file) in SUFFIXES)
    places = [place for place in places if not any(part.startswith((".", "__MACOSX")) for part in place.parts)]
    if not places:
        raise InputError(
            "this folder holds no spectra. Give each class a sub-folder, with a .csv file for each sample."
        )
    return [folder / place for place in [place for place in places if len(place.parts) > 1] or places]


def _read_spectrum(file: Path, options: Options) -> tuple[list[str], NDArray]:
    lines, separator = separated(read_lines(file))
    first = next((i for i, (_, line) in enumerate(lines) if re.match(r"\s*[-+.]?\d[^a-df-z]*$", line, re.I)), None)
    if first is None:
        raise InputError("it has no lines of m/z and intensity.")
    grid, problems = read_grid(["m/z", "intensity"], lines[first:], separator, options), list[str]()
    values = grid.numbers(np.arange(len(grid.values)), np.arange(2), problems)
    if problems:
        raise InputError(problems[0])
    return grid.column(0), values


def _sample_ids(places: list[Path]) -> list[str]:
    """The shortest that tells all apart: the code in 'Control daf-0181', the file's name, or its path."""
    stems = [uncompressed(place).stem for place in places]
    codes = [re.sub(r"^[A-Za-z ]+ (?=[A-Za-z]+-\d+$)", "", stem) for stem in stems]
    return next(ids for ids in (codes, stems, [place.as_posix() for place in places]) if len(set(ids)) == len(ids))
