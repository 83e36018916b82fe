"""What `foldsift inspect` shows. It needs no labels."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from foldsift.core.errors import InputError
from foldsift.readers import labels, names, quality
from foldsift.readers.load import blaming, read_table, to_dataset
from foldsift.readers.options import Options


def inspect_file(path: Path, options: Options) -> dict[str, Any]:
    table = read_table(path, options)
    X, values, positive, notes = table.X, labels.annotation(table, options.label or table.label), None, table.notes
    try:
        with blaming(path):
            data = to_dataset(table, options)
        X, values, positive, notes = data.X, [data.classes[code] for code in data.y], data.positive, data.notes
    except InputError as error:
        if options.positive or options.classes or options.group or (options.label and values is None):
            raise
        notes = [
            *notes,
            *quality.scale_note(X, table.samples),
            f"Not ready to run: {str(error).removeprefix(f'{path}: ')}",
        ]

    digest = hashlib.sha256(repr((X.shape, [names.essence(value) for value in values or ()])).encode())
    for row in X:
        digest.update(quality.canonical(row))
    return {
        "samples": len(X),
        "features": X.shape[1],
        "samples_in": table.samples_in,
        "classes": dict(sorted(Counter(filter(None, values or ())).items())),
        "positive": positive,
        "missing": int(np.isnan(X).sum()),
        "label_candidates": labels.label_candidates(table),
        "notes": notes,
        "digest": digest.hexdigest(),
    }
