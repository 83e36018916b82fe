import numba
import numpy as np
import scipy.special
from numpy.testing import assert_allclose

from foldsift.kernels.lanes import WIDTH, lanes
from foldsift.kernels.special import erfc_of_magnitude, exp_minus, log, rough_exp


def all_three(x, out):
    n = len(x) // WIDTH
    for i in range(n):
        lanes(out)[i] = exp_minus(lanes(x)[i])
        lanes(out)[n + i] = log(lanes(x)[i])
        lanes(out)[2 * n + i] = erfc_of_magnitude(0.0 - lanes(x)[i])


def test_special_functions_are_as_accurate_as_the_libraries():
    x = np.r_[np.geomspace(1e-290, 1e290, 1600), np.linspace(1e-3, 26, 8000), np.linspace(26, 680, 1600)]
    out = np.empty((3, len(x)))
    numba.njit(all_three)(x, out)
    assert_allclose(out[0], np.exp(-np.minimum(x, 680)), rtol=1e-15)
    assert_allclose(out[1], np.log(x), rtol=1e-15, atol=1e-16)
    assert_allclose(out[2], scipy.special.erfc(np.minimum(x, 26)), rtol=2e-13)
    assert_allclose(out[2, x < 2], scipy.special.erfc(x[x < 2]), rtol=3e-15)


def in_float32(x, out):
    for i in range(len(x) // WIDTH):
        lanes(out)[i] = rough_exp(lanes(x)[i])


def test_the_rough_exponential():
    x = np.linspace(-40, 40, 8000, dtype=np.float32)
    out = np.empty_like(x)
    numba.njit(in_float32)(x, out)
    assert_allclose(out, np.exp(x.astype(float).clip(-30, 30)), rtol=3e-6)
