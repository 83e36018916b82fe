import numpy as np
import pytest
from scipy import stats

from foldsift.study.stats.paired import corrected_t_test, holm


def test_the_statistic_is_students_shrunk_for_the_overlap():
    differences = np.random.default_rng(0).normal(0.02, 0.03, (4, 5))
    shrunk = stats.ttest_1samp(differences.ravel(), 0).statistic / np.sqrt(1 + 20 / 4)
    assert corrected_t_test(differences) == pytest.approx(2 * stats.t.sf(shrunk, 19))


def test_holm_by_hand():
    assert holm([0.04, np.nan, 0.01, 0.03, 0.9]) == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True)


def test_equal_methods_do_not_differ():
    assert corrected_t_test(np.zeros((4, 5))) == 1
