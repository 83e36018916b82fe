import pandas as pd
import pytest

from foldsift.report import printing
from foldsift.report.formats import Cell, Printed, to_tsv
from foldsift.study.tables import wrapper_study
from tests.samples import ROOT

TABLE_1, TABLES = (pd.read_csv(ROOT / f"tests/paper/{name}.tsv", sep="\t") for name in ("table1", "tables2-4"))
DATASETS = wrapper_study.datasets_table(TABLE_1.assign(features=TABLE_1["attributes"] - 1).sort_values("dataset"))


def runs_from(table, by):
    """Each dataset gets its group's published figures."""
    cells = TABLES[TABLES["table"] == table].melt(
        ["table", "datasets", "learner"], var_name="selector", value_name="auc"
    )
    return TABLE_1.merge(cells, left_on=by, right_on="datasets")


def test_the_papers_datasets_land_in_the_papers_cells_and_order():
    columns = ["dataset", "difficulty", "balance"]
    assert DATASETS[columns].to_numpy().tolist() == TABLE_1[columns].to_numpy().tolist()
    printed = printing.printed_datasets(DATASETS).markdown()
    assert "| Easy | **BCancer 50k** | 200 | 400 | 50.00% | 54614 | 0.85636 |" in printed
    assert "*Brain Tumor*" in printed
    assert "| Colon |" in printed


@pytest.mark.parametrize(("number", "by"), [(3, "difficulty"), (4, "balance")])
def test_the_papers_groups_average_to_its_table_2(number, by):
    for table, grouping, tolerance in ((number, by, 1e-12), (2, None, 1e-5)):
        found = wrapper_study.mean_auc_table(runs_from(number, by), DATASETS, grouping)
        published = TABLES[TABLES["table"] == table].drop(columns="table").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, published, atol=tolerance, rtol=0, check_dtype=False)


def test_a_group_with_no_dataset_is_left_out():
    easy = DATASETS[DATASETS["difficulty"] == "Easy"]
    table = wrapper_study.mean_auc_table(runs_from(3, "difficulty"), easy, "difficulty")
    assert table["datasets"].tolist() == ["Easy"] * 3
    printed = printing.printed_mean_auc("by_difficulty", table)
    assert "| Easy | knn | **0.93952** | 0.92993 | *0.92943* |" in printed.markdown()
    assert r"Easy & knn & \textbf{0.93952} & 0.92993 & \textit{0.92943} \\" in printed.latex()


@pytest.mark.parametrize(("minority", "balance"), [(41, 0), (40, 1), (26, 1), (25, 2)])
def test_the_edges_of_balance(minority, balance):
    assert wrapper_study.balance_of(minority, 100) == wrapper_study.BALANCES[balance]


def test_names_stay_text():
    printed = Printed("Names", ["name"], [[Cell("<b>a_b%|$x$\\")]], 1)
    assert r"\<b\>a\_b%\|\$x\$\\" in printed.markdown()
    assert r"\textless{}b\textgreater{}a\_b\%\textbar{}\$x\$\textbackslash{}" in printed.latex()
    assert to_tsv(pd.DataFrame({"=a": ["=1+1", "@x", "-1", "-1+1"]})) == "'=a\n'=1+1\n'@x\n-1\n'-1+1\n"
