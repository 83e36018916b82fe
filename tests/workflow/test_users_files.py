"""A run replaces only what foldsift wrote for the same study."""

import re
import shutil

import pytest

from tests.samples import base_frame
from tests.workflow.harness import call

QUICK = ["--config", "outer={repeats: 1, folds: 3}", "difficulty=False", "selectors=[ttest]", "learners=[ridge]"]
pytestmark = pytest.mark.xdist_group("users' files")


def foldsift(folder, *words, status=0):
    return call(["foldsift", "run", *words, "--cores", "1", *QUICK], folder, status)


def snapshot(folder):
    """Every file that is not hidden and not a log, with its time."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in paths
        if not any(part.startswith((".", "logs")) for part in path.relative_to(folder).parts)
    }


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    base_frame().to_csv(folder / "table.csv", index=False)
    foldsift(folder, "table.csv", "--out", "results #2: b")
    return folder


@pytest.fixture
def study(finished, tmp_path):
    """A project folder that has been moved since its run."""
    shutil.copy2(finished / "table.csv", tmp_path)
    shutil.copytree(finished / "results #2: b", tmp_path / "results")
    return tmp_path


def test_out_is_that_very_folder(finished):
    assert {path.name for path in finished.glob("[!.]*")} == {"table.csv", "results #2: b"}


def test_the_users_own_files_and_the_input_are_never_replaced(tmp_path):
    (tmp_path / "tables").mkdir()
    base_frame().to_csv(tmp_path / "tables/datasets.tsv", sep="\t", index=False)
    for name in ("report.html", "tables/mine.tsv", "tables/friedman.tsv"):
        (tmp_path / name).write_text("mine")
    before = snapshot(tmp_path)
    message = foldsift(tmp_path, "tables/datasets.tsv", "--out", ".", "--overwrite", status=2).stderr
    assert all(name in message.splitlines()[-1] for name in ("report.html", "tables/datasets.tsv", "--out"))
    assert snapshot(tmp_path) == before

    for name in ("report.html", "tables/datasets.tsv"):
        (tmp_path / name).rename(tmp_path / f"my {name.removeprefix('tables/')}")
    before = snapshot(tmp_path)
    assert len(foldsift(tmp_path, "my datasets.tsv", "--out", ".").stderr.splitlines()) < 10
    assert before.items() < snapshot(tmp_path).items()


def test_a_second_table_needs_overwrite_and_a_corrected_one_does_not(study):
    (study / "other").mkdir()
    before = snapshot(study / "results")
    for name in ("other/table.csv", "second.csv"):
        base_frame(seed=1).to_csv(study / name, index=False)
        assert "--overwrite" in foldsift(study, name, status=2).stderr
    assert snapshot(study / "results") == before

    base_frame(seed=2).to_csv(study / "table.csv", index=False)
    foldsift(study, "table.csv", "--positive", "control")
    assert snapshot(study / "results")["table/model.json"][0] != before["table/model.json"][0]
    assert "positive: control" in (study / "results/config.yaml").read_text()
    foldsift(study, "other/table.csv", "--overwrite")
    assert "other/table.csv" in (study / "results/config.yaml").read_text()
    foldsift(study, "second.csv", "--overwrite")
    assert not (study / "results/table").exists()


def test_the_config_of_a_copy_runs_in_the_copy_and_an_edit_to_it_is_kept(study):
    shutil.copytree(study / "results", study / "second")
    config, before = study / "second/config.yaml", snapshot(study / "results")
    config.write_text(config.read_text().replace("seed: 1", "seed: 2"))
    foldsift(study, "--configfile", "second/config.yaml")
    assert snapshot(study / "results") == before
    assert '"seed": 2' in (study / "second/provenance.json").read_text()

    assert "has been edited" in foldsift(study, "table.csv", "--out", "second", "--log", status=2).stderr
    assert "seed: 2" in config.read_text()


def test_a_dry_run_and_a_refused_run_change_nothing(study):
    before = snapshot(study)
    assert "dataset table (positive)" in foldsift(study, "-n", "table.csv", "--positive", "control").stdout
    assert re.search(r"  select +\d+  new\n", foldsift(study, "table.csv", "--dry-run", "--out", "new").stdout)
    assert "'typo'" in foldsift(study, "table.csv", "--label", "typo", status=2).stderr
    assert "at least 3" in foldsift(study, "table.csv", *(f"--exclude=s{i}" for i in range(0, 36, 2)), status=2).stderr
    assert snapshot(study) == before
    assert not (study / "new").exists()


def test_an_edited_result_is_not_replaced(study):
    (study / "results/table/signature.tsv").write_text("my notes")
    foldsift(study, "table.csv", "--touch", "--forcerun", "signature")
    assert "Delete the folder" in foldsift(study, "table.csv", "--delete-all-output", status=2).stderr
    assert (
        "has been edited since foldsift wrote it: 'table/signature.tsv'"
        in foldsift(study, "table.csv", "--positive", "control", status=2).stderr
    )
    assert (study / "results/table/signature.tsv").read_text() == "my notes"


def test_a_read_only_working_directory(finished, tmp_path):
    foldsift("/proc", str(finished / "table.csv"), "--out", str(tmp_path))  # not even root can write there
    assert (tmp_path / "report.html").exists()
