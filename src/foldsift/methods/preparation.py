"""What is done to values before a selector or learner sees them. It is learned from training samples, unlabelled."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

N_REFERENCES, FEWEST_FOR_REFERENCES, LEAST_RATIO = 5, 50, 0.01
CLIP_SDS, OFTEN_BLANK = 2, 0.3
MOST_LOOKED_AT = 400_000  # values, for the quantiles of a whole matrix


def medians(X: NDArray) -> NDArray:
    """Each column's median, blanks aside; 0 for a column of blanks."""
    ordered, count = np.sort(X, axis=0), (~np.isnan(X)).sum(axis=0)
    middle = np.take_along_axis(ordered, np.stack([np.maximum(count - 1, 0) // 2, count // 2]), axis=0)
    return np.where(count > 0, middle.mean(axis=0), 0.0)


def cofactor_of(X: NDArray, is_declared: bool = False) -> float:
    """For abundances, such as counts and intensities, the size below which a log would magnify noise. Else 0."""
    values = X[:, :: max(X.size // MOST_LOOKED_AT, 1)]
    sizes = np.abs(values[(values > 0) | (values < 0)])
    low, high = np.quantile(sizes, [0.25, 0.99]) if len(sizes) else (0, 0)
    return float(low) if is_declared or (high > 20 * low and (values < 0).mean() < 0.3) else 0.0


@dataclass(frozen=True)
class Preparation:
    """Undo the reader's log, scale by the references, take asinh(x / cofactor), fill blanks, clip.

    `fill`, `low` and `high` have an entry for each feature. A cofactor of 0 leaves the values on their scale.
    `log_offset` is what the reader added before it took log2, or NaN if it took none.
    """

    fill: NDArray
    low: NDArray
    high: NDArray
    cofactor: float = 0.0
    log_offset: float = np.nan
    references: NDArray = field(default_factory=lambda: np.arange(0))
    levels: NDArray = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def filling(cls, fill: NDArray, log_offset: float = np.nan) -> Self:
        """Nothing but that."""
        return cls(fill, np.full(len(fill), -np.inf), np.full(len(fill), np.inf), log_offset=log_offset)

    @classmethod
    def learn(cls, X: NDArray, blanks_are_low: bool = False, log_offset: float = np.nan) -> Self:
        start = cls.filling(np.zeros(X.shape[1]), log_offset)
        amounts = start.amounts(X)
        start = replace(start, cofactor=cofactor_of(amounts, is_declared=not np.isnan(log_offset)))
        if start.cofactor:
            references = _steadiest(amounts)
            start = replace(start, references=references, levels=np.median(amounts[:, references], axis=0))
        values = start.on_one_scale(X, X[:, start.references])
        fill = _fill(values, blanks_are_low)
        values = np.where(np.isnan(values), fill, values) if np.isnan(values).any() else values
        mean, reach = values.mean(axis=0), CLIP_SDS * values.std(axis=0)
        return replace(start, fill=fill, low=mean - reach, high=mean + reach)

    def amounts(self, X: NDArray) -> NDArray:
        return X if np.isnan(self.log_offset) else np.exp2(X) - self.log_offset

    def on_one_scale(self, X: NDArray, references: NDArray) -> NDArray:
        if not self.cofactor:
            return X
        ratios = np.log(np.maximum(self.amounts(references) / self.levels, LEAST_RATIO))
        factors = np.exp(np.nansum(ratios, axis=1) / np.maximum((~np.isnan(ratios)).sum(axis=1), 1))
        values = self.amounts(X) / (factors * self.cofactor)[:, None]
        return np.arcsinh(values, out=values)

    def __call__(self, X: NDArray, columns: NDArray | slice = slice(None)) -> NDArray:
        """These columns of X, prepared."""
        return self.completed(self.on_one_scale(X[:, columns], X[:, self.references]), columns)

    def completed(self, values: NDArray, columns: NDArray | slice) -> NDArray:
        if (is_blank := np.isnan(values)).any():
            values = np.where(is_blank, self.fill[columns], values)
        return values if np.isinf(self.low[:1]).all() else np.clip(values, self.low[columns], self.high[columns])

    def only(self, columns: NDArray) -> Self:
        """For a matrix of these columns, which include the references."""
        place = {column: position for position, column in enumerate(columns.tolist())}
        references = np.array([place[column] for column in self.references.tolist()], int)
        return replace(
            self, fill=self.fill[columns], low=self.low[columns], high=self.high[columns], references=references
        )


def _steadiest(X: NDArray) -> NDArray:
    """The features that follow each sample's overall level most closely, as housekeeping genes should."""
    common = np.flatnonzero((X > 0).all(axis=0))
    values = X[:, common]
    on_a_limit = (values == values.min(axis=0)).mean(axis=0) + (values == values.max(axis=0)).mean(axis=0)
    is_free = on_a_limit <= max(0.1, 2 / len(X))  # a floor or a ceiling would pass for steadiness
    if is_free.sum() < FEWEST_FOR_REFERENCES:
        return np.arange(0)
    np.log(values, out=values)
    values -= values.mean(axis=0)
    values -= np.median(values[:, :: max(len(common) // 2000, 1)], axis=1, keepdims=True)
    return common[np.argsort(np.where(is_free, values.std(axis=0), np.inf).round(12), kind="stable")[:N_REFERENCES]]


def _fill(X: NDArray, blanks_are_low: bool) -> NDArray:
    """Below the lowest value where blanks go with low abundance, or a feature is often absent. Else the median."""
    is_blank = np.isnan(X)
    share, count = is_blank.mean(axis=0), np.maximum((~is_blank).sum(axis=0), 1)
    if not share.any() and not blanks_are_low:
        return X.mean(axis=0)  # only a new sample can need it
    mean = np.nansum(X, axis=0) / count
    sd, seen = np.sqrt(np.nansum(np.square(X - mean), axis=0) / count), share < 1
    if not blanks_are_low and np.ptp(share[seen]) and np.ptp(mean[seen]):
        blanks_are_low = np.corrcoef(rankdata(share[seen]), rankdata(mean[seen]))[0, 1] < -0.2
    below = np.nan_to_num(np.fmin.reduce(X, axis=0) - np.median(sd[seen]))
    return below if blanks_are_low else np.where(share >= OFTEN_BLANK, below, medians(X))


class Prepare(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Put samples on one scale and take logs, if the values are abundances; fill blanks; clip to two SDs.

    Parameters
    ----------
    blanks_are_low : bool, default=False
        Whether missing values are known to be below detection. Otherwise that is judged from the data.

    Attributes
    ----------
    references_ : ndarray
        The columns by which samples are scaled: the five steadiest, or none.
    cofactor_ : float
        Abundances become asinh(x / cofactor_). It is 0 for other values.

    Examples
    --------
    >>> import numpy as np
    >>> from foldsift import Prepare
    >>> counts = np.random.default_rng(0).lognormal(5, 2, (30, 200))
    >>> len(Prepare().fit(counts).references_)
    5
    """

    def __init__(self, blanks_are_low: bool = False) -> None:
        self.blanks_are_low = blanks_are_low

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        values = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        self.preparation_ = Preparation.learn(values, self.blanks_are_low)
        self.references_, self.cofactor_ = self.preparation_.references, self.preparation_.cofactor
        return self

    def transform(self, X: ArrayLike) -> NDArray:
        check_is_fitted(self)
        return self.preparation_(validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
