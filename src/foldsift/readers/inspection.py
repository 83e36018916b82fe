"""What `foldsift inspect` shows. It needs no labels."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError
from foldsift.readers import labels, names
from foldsift.readers.groups import find_groups
from foldsift.readers.load import all_notes, blaming, read_table, to_dataset
from foldsift.readers.options import Options
from foldsift.readers.table import Table


def inspect_file(path: Path, options: Options) -> dict[str, Any]:
    table = read_table(path, options)
    values, is_misread = labels.annotation(table, options.label or table.label), bool(table.problems)
    data: Dataset | Table
    try:
        with blaming(path):
            data = to_dataset(table, options)
        values, positive, groups, notes = (
            [data.classes[code] for code in data.y],
            data.positive,
            data.groups,
            data.notes,
        )
    except InputError as error:
        is_continuous = options.label and values and len(set(values)) > labels.MOST_CLASSES
        if (
            is_misread
            or is_continuous
            or options.positive
            or options.classes
            or options.group
            or options.batch
            or options.covariates
            or (options.label and not values)
        ):
            raise
        data, positive, (groups, reasons) = table, None, find_groups(table, options, len(table.X) // 2)
        notes = [*all_notes(table), *reasons, f"Not ready to run: {str(error).removeprefix(f'{path}: ')}"]

    texts = [[names.essence(text) for text in found] for found in (values or (), data.features)]
    digest = hashlib.sha256(repr((data.X.shape, texts, groups.tolist())).encode())
    for row in data.X:
        digest.update(names.canonical(row))
    return {
        "samples": len(data.X),
        "features": data.X.shape[1],
        "samples_in": table.samples_in,
        "classes": dict(sorted(Counter(filter(None, values or ())).items())),
        "positive": positive,
        "groups": len(np.unique(groups)),
        "missing": int(np.isnan(data.X).sum()),
        "ends": {
            key: ids if len(ids) < 5 else [*ids[:3], "...", ids[-1]]
            for key, ids in (("samples", data.samples), ("features", data.features))
        },
        "names": [name for name in data.names if name][:3],
        "set_aside": table.set_aside,
        "label_candidates": labels.label_candidates(table),
        "notes": notes,
        "digest": digest.hexdigest(),
    }
