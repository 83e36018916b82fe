"""AnnData files, from the 2018 layout on. Only X, obs and var are read."""

from pathlib import Path

import h5py
import scipy.sparse
from numpy.typing import NDArray

from foldsift.core.errors import InputError
from foldsift.readers import limits
from foldsift.readers.options import Request
from foldsift.readers.table import Table


def read(path: Path, request: Request) -> Table:
    with h5py.File(path) as file:
        if not {"X", "obs", "var"} <= set(file):
            raise InputError("it lacks X, obs or var. Store the values to select from as X, and write it again.")
        X = _matrix(file["X"])
        samples, annotations = _frame(file, "obs", len(X))
        features, about = _frame(file, "var", X.shape[1])
        return Table(X, samples, features, annotations, about)


def _matrix(stored: h5py.Dataset | h5py.Group) -> NDArray:
    if isinstance(stored, h5py.Dataset):
        limits.check_size(*stored.shape)
        return stored.astype(float)[:]
    shape = tuple(map(int, stored.attrs.get("shape", stored.attrs.get("h5sparse_shape"))))
    limits.check_size(*shape)
    parts = [stored[name] for name in ("data", "indices", "indptr")]
    if max(part.size for part in parts) > shape[0] * shape[1] + 1:
        raise InputError(f"X holds more values than its shape of {shape} allows. Write the file again.")
    by_row = "csr" in str(stored.attrs.get("encoding-type", stored.attrs.get("h5sparse_format")))
    matrix = (scipy.sparse.csr_array if by_row else scipy.sparse.csc_array)(tuple(p[:] for p in parts), shape, float)
    matrix.check_format()
    return matrix.toarray()


def _frame(file: h5py.File, name: str, length: int) -> tuple[list[str], dict[str, list[str]]]:
    """A data frame's index and columns, as text."""

    def texts(stored: h5py.Dataset | NDArray, most: int = length) -> list[str]:
        if stored.size > most:
            raise InputError(f"{name} has {stored.size:,} entries, but X has {length:,}. Write the file again.")
        return [cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell) for cell in stored[:]]

    def decoded(codes: list[str], categories: h5py.Dataset) -> list[str]:
        meanings = [*column(categories, limits.MAX_FEATURES), ""]  # -1 is missing
        return [meanings[int(code)] for code in codes]

    def column(stored: h5py.Dataset | h5py.Group, most: int = length) -> list[str]:
        if isinstance(stored, h5py.Dataset):
            reference = stored.attrs.get("categories")
            return decoded(texts(stored), file[reference]) if reference else texts(stored, most)
        if "codes" in stored:
            return decoded(texts(stored["codes"]), stored["categories"])
        values, mask = texts(stored["values"], most), texts(stored["mask"], most)
        return ["" if blank == "True" else value for value, blank in zip(values, mask, strict=True)]

    frame = file[name]
    if isinstance(frame, h5py.Group):
        columns = {key: column(frame[key]) for key in [frame.attrs["_index"], *frame.attrs["column-order"]]}
    else:
        columns = {key: texts(frame.fields(key)[: length + 1]) for key in frame.dtype.names}
        for key in columns:
            if f"uns/{key}_categories" in file:
                columns[key] = decoded(columns[key], file[f"uns/{key}_categories"])
    if any(len(cells) != length for cells in columns.values()):
        raise InputError(f"{name} does not have the {length:,} entries that X has. Write the file again.")
    return columns.pop(next(iter(columns))), columns
