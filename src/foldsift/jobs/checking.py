"""The gate between new settings and the results: what cannot run is refused here, before anything is replaced."""

from pathlib import Path

from foldsift.core.dataset import Dataset
from foldsift.core.errors import InputError, located
from foldsift.core.files import on_disk, write_file
from foldsift.jobs.config import Config, origin_of
from foldsift.jobs.data import read_source, was_read
from foldsift.jobs.folder import SAVED_CONFIG, Folder
from foldsift.jobs.logs import job, say
from foldsift.jobs.records import load_dataset, write_record
from foldsift.jobs.stamps import Stamp, dataset_and_receipt
from foldsift.study.procedure import require_splittable
from foldsift.study.validation import read_cohort


@job
def check(config: Config, stamps: list[Stamp], root: Path, out: str) -> None:
    design, problems = config.design, []
    new = {(stamp.kind, stamp.name) for stamp in stamps}
    for name, source in config["datasets"].items():
        dataset, receipt = dataset_and_receipt(root, name)
        try:
            is_current = ("dataset", name) not in new and was_read(source, dataset, receipt)
            data = load_dataset(dataset) if is_current else read_source(name, source)
            with located(f"Dataset {name!r} ({origin_of(source)})"):
                require_splittable(data, design.seed, design.settings["outer"]["repeats"], design.n_folds)
                if "validation" in source and not (is_current and ("validation", name) not in new):
                    read_cohort(data, source["validation"], source.get("samples"))
            say(_in_brief(name, data))
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))

    folder = Folder(root)
    folder.enter_study(config.origins, [*map(on_disk, config["datasets"])])
    folder.remove(tuple(start for stamp in stamps for start in stamp.outdates))
    if config["save_config"]:
        write_file(root / SAVED_CONFIG, config.as_saved(root))
    for stamp in stamps:
        stamp.write(root)
    write_record(out, {})


def _in_brief(name: str, data: Dataset) -> str:
    classes = ", ".join(f"{(data.y == code).sum():,} {label}" for code, label in enumerate(data.classes))
    shape = f"{len(data.y):,} samples ({classes}) x {len(data.features):,} features"
    return "\n    ".join([f"  {name}: {shape}; positive: {data.positive}", *data.notes])
