import json
import sys

import pytest
import yaml

from tests.readers.test_formats import FORMATS, OPTIONS
from tests.samples import base_frame, needs_shared
from tests.workflow.harness import call, changed, run, stamps, table, write_study

QUICK = ["--config", "outer={repeats: 1, folds: 3}", "difficulty=False", "selectors=[ttest]", "learners=[ridge]"]


def test_help_imports_nothing_heavy(tmp_path):
    script = (
        "import sys; from foldsift.cli.main import commands\n"
        "commands(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = set(call([sys.executable, "-c", script], tmp_path).stdout.split())
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "pandas", "polars", "sklearn", "snakemake", "yaml"}


def test_inspect(tmp_path):
    write_study(tmp_path)
    facts = json.loads(call(["foldsift", "inspect", "base.csv", "--json"], tmp_path).stdout)
    assert facts.items() >= {"samples": 40, "features": 30, "positive": "case", "groups": 40, "missing": 0}.items()
    assert facts["classes"] == {"case": 20, "control": 20}
    assert (
        "Positive class:  control"
        in call(["foldsift", "inspect", "base.csv", "--positive", "control"], tmp_path).stdout
    )


@pytest.mark.parametrize(
    "arguments", [["inspect", "gone.csv"], ["inspect", "base.csv", "--label", "x"], ["run", "--configfile", "base.csv"]]
)
def test_bad_input_is_one_line_and_status_2(tmp_path, arguments):
    assert len(call(["foldsift", *arguments], write_study(tmp_path), status=2).stderr.splitlines()) == 1


def test_run_writes_a_config_that_repeats_it(tmp_path):
    base_frame().rename(columns={"class": "Diagnosis"}).to_excel(tmp_path / "my table.xlsx", index=False)
    command = ["foldsift", "run", "my table.xlsx", "--label", "diagnosis", "--cores", "1", *QUICK]
    call(command, tmp_path)
    config, before = tmp_path / "results/config.yaml", stamps(tmp_path)
    assert yaml.safe_load(config.read_text())["datasets"] == {
        "my_table": {"label": "diagnosis", "path": "../my table.xlsx"}
    }

    call(["foldsift", "run", "--configfile", "config.yaml", *QUICK], tmp_path / "results")
    assert not changed(tmp_path, before)


@needs_shared
def test_every_real_file_with_two_classes_runs_to_the_tables(tmp_path):
    samples = [f"{letter}{number}" for letter, last in (("C", 5), ("D", 6)) for number in range(1, last + 1)]
    (tmp_path / "sheet.csv").write_text("sample,class\n" + "".join(f"{name},{name[0]}\n" for name in samples))
    extra = {
        "proteinGroups.txt": {"samples": "sheet.csv", "log": True},
        "10x_pbmc68k_reduced.h5ad": {"positive": "Dendritic"},
        "test_p100.gct": {"group": "none"},  # its three controls are replicates of one compound
    }
    datasets = {
        name: {"path": str(FORMATS / name)} | {key: str(value) for key, value in options.items()} | extra.get(name, {})
        for name, options in OPTIONS.items()
        if not name.startswith("Control")
    }
    run(write_study(tmp_path, datasets=datasets, difficulty=True), cores=2)
    assert table(tmp_path, "datasets")["average_auc"].notna().sum() == 10
