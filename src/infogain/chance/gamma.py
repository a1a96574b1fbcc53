"""The gamma distribution, which scores follow: twice a gamma variable is a chi-squared one."""

import math

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike

from infogain.chance.margins import Floats

_NODES, _WEIGHTS = leggauss(16)
_REACH = 14.0  # Integrate until the density has fallen by exp(-_REACH).
_LEAST_SHAPE = 1e-9
_log_gamma = np.vectorize(math.lgamma, otypes=[np.float64])


def score_tail(score: ArrayLike, mean: ArrayLike, variance: ArrayLike) -> Floats:
    """P(score or more), by a gamma distribution shifted to the given mean and variance.

    The scale stays 1, because the far tail of any log-likelihood ratio falls as exp(-score).
    A variance well below the mean is the mark of a sparse table, whose score moves in jumps of
    2 log 2 as two rows of a class meet in a group; half a jump is the continuity correction.
    """
    shape = np.maximum(variance, _LEAST_SHAPE)
    correction = math.log(2) * (1 - shape / np.maximum(mean, shape)) ** 2
    return gamma_tail(shape, np.subtract(score, mean) - correction + shape)


def gamma_density(shape: Floats, x: Floats) -> Floats:
    """The density at x > 0, with scale 1."""
    return np.asarray(np.exp((shape - 1) * np.log(x) - x - _log_gamma(shape)))


def gamma_tail(shape: Floats, x: Floats) -> Floats:
    """P(X ≥ x) with scale 1, by quadrature over log x on the side away from the peak."""
    inside = x > 0
    x = np.maximum(x, 1e-12)
    # Below the peak of a small shape the density falls too slowly to integrate.
    upper = (x >= shape) | ((shape < 0.5) & (x > 1e-4 * shape))
    slope = np.abs(x - shape)
    span = 2 * _REACH / (slope + np.sqrt(slope**2 + 2 * _REACH * x))
    above = np.log1p((_REACH + shape * span.clip(max=4)) / x)
    above = np.where(x >= shape, np.minimum(span, above), above)
    below = np.minimum(2 * span, (_REACH + x) / shape)
    span = np.where(upper, above, -below)
    steps = span[..., None] * (_NODES + 1) / 2
    relative = np.exp(shape[..., None] * steps - x[..., None] * np.expm1(steps))
    area = x * gamma_density(shape, x) * np.abs(span) * (relative * _WEIGHTS).sum(axis=-1) / 2
    return np.where(inside, np.where(upper, area, 1 - area).clip(0, 1), 1.0)
