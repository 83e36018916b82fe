"""Aggregate all folds into the tables."""

import json
from typing import Any

from foldsift import records
from foldsift.records import Store
from foldsift.summary.formats import to_tsv
from foldsift.summary.headline import in_brief
from foldsift.summary.study import Study
from foldsift.summary.tables import study_tables


def run(store: Store, grid: dict[str, Any], provenance: dict[str, Any]) -> dict[str, Any]:
    for name, checksums in provenance["sha256"].items():
        if "path" not in checksums:
            download = store.read(records.DOWNLOAD.format(dataset=name))["sha256"]
            provenance = provenance | {"sha256": provenance["sha256"] | {name: checksums | {"download": download}}}
    text = json.dumps({"format": records.FORMAT} | provenance, indent=2, ensure_ascii=False, default=str)
    store.write_text(records.PROVENANCE, text + "\n")

    study = Study(store, **grid)
    tables = study_tables(study)
    for name, (frame, printed) in tables.items():
        store.write_text(f"tables/{name}.tsv", to_tsv(frame))
        if printed:
            store.write_text(f"tables/{name}.md", printed.markdown())
            store.write_text(f"tables/{name}.tex", printed.latex())
    overall = tables["overall"][1]
    assert overall
    answers = zip(*(tables[name][0].to_dict("records") for name in ("headline", "signatures")), strict=True)
    paragraphs = [
        "Table 2. Mean held-out AUC over all datasets, by learner and selector.",
        overall.plain(),
        "The best method of each dataset. Its AUC is corrected for having picked it, and describes the procedure.",
        "\n".join(in_brief(study, *answer) for answer in answers),
    ]
    return {"closing": "\n\n".join(paragraphs)}
