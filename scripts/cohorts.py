"""The default signature of each real dataset: its size, AUC and verdict, and how it fares on another cohort.

Usage: python scripts/cohorts.py [--sheets] TABLE...

Beside NAME.csv.xz, it uses NAME.validation.csv.xz if there is one, and with --sheets NAME.sheet.csv too.
"""

import argparse
from pathlib import Path

import pandas as pd

from foldsift import read_dataset, run_study
from foldsift.study.validation import read_cohort, validate


def figures_of(table: Path, with_sheet: bool) -> dict[str, object]:
    """The other methods of a default run take no part in its signature and verdict, so they are left out."""
    name = table.name.partition(".")[0]
    sheet, other = table.with_name(f"{name}.sheet.csv"), table.with_name(f"{name}.validation.csv.xz")
    data = read_dataset(table, samples=sheet if with_sheet else None)
    results = run_study(data, selectors=["panel"], learners=["lda"], difficulty=False, cores=1)
    columns = ["dataset", "features", "auc", "auc_low", "auc_high", "p_value", "verdict", "confounder"]
    figures = results.tables["signatures"].iloc[0][columns].to_dict()
    figures |= {
        "batch": data.batch,
        "technical": results.tables["baselines"].set_index("model")["auc"].get("technical"),
    }
    if other.exists():
        cohort = read_cohort(data, {"path": other})
        for title, recentre in (("validation", False), ("recentred", True)):
            found = validate(results.model, cohort, recentre)
            figures[title] = found["figures"]["auc"]
            print(name, title, pd.Series(found["figures"]).round(3).to_dict(), *found["notes"], flush=True)
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--sheets", action="store_true")
    arguments = parser.parse_args()
    found = pd.DataFrame([figures_of(table, arguments.sheets) for table in arguments.tables]).set_index("dataset")
    print(found.round(3).to_string(na_rep=""))
    print(f"Mean: {found['features'].mean():.1f} features, AUC {found['auc'].mean():.3f}")
