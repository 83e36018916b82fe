"""MATLAB files with one matrix. A vector with an entry for each sample is an annotation."""

import math
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

from foldsift.core.errors import InputError, listing
from foldsift.readers import limits, names, vocabulary
from foldsift.readers.layout import SAY_WHICH
from foldsift.readers.options import Request
from foldsift.readers.table import Table

USUAL_LABELS = ("class", "Y", "labels", "label", "gnd")


def read(path: Path, request: Request) -> Table:
    if scipy.io.matlab.matfile_version(path)[0] == 2:
        raise InputError("it is in MATLAB's v7.3 format. Save it again with save(name, '-v7').")
    variables = {name: (shape, kind) for name, shape, kind in scipy.io.whosmat(path)}
    matrices = [
        name
        for name, (shape, kind) in variables.items()
        if len(shape) == 2 and min(shape) > 1 and kind not in ("char", "cell")
    ]
    if (len(matrices) > 1 and "X" not in matrices) or not matrices:
        raise InputError(f"it needs one numeric matrix, or one named X, but holds {listing(variables)}.")
    matrix = "X" if "X" in matrices else matrices[0]
    shape = variables[matrix][0]
    limits.check_extent(*shape)
    wanted = [
        name for name, (size, kind) in variables.items() if math.prod(size) == max(size) in shape and kind != "struct"
    ]
    stored = scipy.io.loadmat(path, variable_names=[matrix, *wanted])
    stored = {name: value.toarray() if scipy.sparse.issparse(value) else value for name, value in stored.items()}
    X = np.asarray(stored[matrix], float)
    vectors = {name: _texts(stored[name]) for name in wanted}

    options = [request.options.label] if request.options.label else USUAL_LABELS
    label = next((wanted[i] for name in options if (i := names.find(name, wanted)) is not None), "class")
    samples_in = request.options.samples_in
    if samples_in is None and shape[0] == shape[1]:
        raise InputError(f"its matrix is square. {SAY_WHICH}")
    samples_in = samples_in or ("columns" if len(vectors.get(label, ())) == shape[1] else "rows")
    X = X.T if samples_in == "columns" else X
    annotations = {name: values for name, values in vectors.items() if len(values) == len(X)}
    ids = [values for name, values in annotations.items() if vocabulary.SAMPLE_ID.fullmatch(name)]
    features = [vectors[name] for name in wanted if name not in annotations and variables[name][1] in ("cell", "char")]
    return Table(
        X,
        (ids or [names.numbered(len(X))])[0],
        (features or [names.numbered(X.shape[1])])[0],
        annotations,
        samples_in=samples_in,
        label=label,
    )


def _texts(vector: NDArray) -> list[str]:
    cells = [np.ravel(cell) for cell in vector.ravel()]
    return [str(cell[0]).strip().removesuffix(".0") if len(cell) else "" for cell in cells]
