"""exp, log and erfc on lanes. The C library's are scalar, and differ between machines."""

import math

import numpy as np

from foldsift.kernels.jit import inline
from foldsift.kernels.lanes import (
    Lanes,
    fabs,
    float_bits,
    float_from_bits,
    fma,
    maximum,
    minimum,
    splat,
)

LN2, LN2_REST, LOG2_E = 0.6931471805599453, 2.3190468138462996e-17, 1.4426950408889634
ROUNDER, ROUGH_ROUNDER = 1.5 * 2.0**52, 1.5 * 2.0**23  # adding it leaves the nearest integer in the low bits
ONE_BITS, SQRT_HALF_BITS, ROUNDER_BITS = 0x3FF0000000000000, 0x3FE6A09E667F3BCD, 0x4338000000000000

EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
ROUGH_SERIES = tuple(np.float32(LN2**power / math.factorial(power)) for power in range(6, -1, -1))
ATANH_SERIES = tuple(2 / power for power in range(21, 0, -2))
# Chebyshev interpolant of (x + 4) exp(x^2) erfc(x) in t = (x - 4) / (x + 4), for x from 0 to 26.
ERFC_FIT = (
    -6.105250338685551e-09, 8.94057903747656e-09, 1.052867438093011e-07, -9.625251442332574e-08,
    -8.290433450780077e-07, 1.447140906696943e-06, 4.686101568042117e-06, -1.887496196862191e-05,
    -3.632991254045401e-06, 0.00017681800870426398, -0.0004550529490057531, -0.00028096003596393476,
    0.006112055655704304, -0.026370053183371774, 0.0763815149125199, -0.17401093725147362,
    0.3308515878777516, -0.5408538313128451, 0.7732087022652429, -0.9765487290808859, 1.095995661000491,
)  # fmt: skip


@inline
def polynomial(coefficients: tuple[float, ...], x: Lanes) -> Lanes:
    """Highest power first, odd in number. Even and odd powers run as two chains, to halve the latency."""
    square = x * x
    even, odd = splat(coefficients[0]), splat(coefficients[1])
    for i in range(2, len(coefficients) - 1, 2):
        even = fma(even, square, coefficients[i])
        odd = fma(odd, square, coefficients[i + 1])
    return fma(fma(even, x, odd), x, coefficients[len(coefficients) - 1])


@inline
def exp_minus(x: Lanes) -> Lanes:
    """exp(-x) for x from 0; past 680 it stays at exp(-680)."""
    x = minimum(x, 680.0)
    shifted = fma(x, -LOG2_E, ROUNDER)
    halvings = ROUNDER - shifted
    rest = fma(halvings, LN2_REST, fma(halvings, LN2, 0.0 - x))
    return float_from_bits(float_bits(polynomial(EXP_SERIES, rest)) + (float_bits(shifted) << 52))


@inline
def rough_exp(x: Lanes) -> Lanes:
    """exp(x) in float32; beyond 30 on either side it stays as it is there."""
    power = maximum(minimum(x, 30.0), -30.0) * LOG2_E
    shifted = power + ROUGH_ROUNDER
    series = polynomial(ROUGH_SERIES, power - (shifted - ROUGH_ROUNDER))
    return float_from_bits(float_bits(series) + (float_bits(shifted) << 23))


@inline
def log(x: Lanes) -> Lanes:
    """The natural logarithm of a positive, normal x."""
    biased = (float_bits(x) + (ONE_BITS - SQRT_HALF_BITS)) >> 52
    mantissa = float_from_bits(float_bits(x) - (biased << 52) + ONE_BITS)
    exponent = float_from_bits(biased + ROUNDER_BITS) - (ROUNDER + 1023)
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    return fma(exponent, LN2, ratio * polynomial(ATANH_SERIES, ratio * ratio))


@inline
def erfc_of_magnitude(x: Lanes) -> Lanes:
    """erfc(|x|); past 26 it stays at erfc(26), about 6e-296."""
    x = minimum(fabs(x), 26.0)
    inverse = 1.0 / (x + 4.0)
    return exp_minus(x * x) * (inverse * polynomial(ERFC_FIT, (x - 4.0) * inverse))
