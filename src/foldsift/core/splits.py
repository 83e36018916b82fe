"""Stratified folds that keep groups whole."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Split = tuple[NDArray, NDArray]


def group_codes(groups: ArrayLike | None, n_samples: int) -> NDArray:
    """Groups numbered by first appearance; with none, each sample is its own."""
    if groups is None:
        return np.arange(n_samples)
    names = np.asarray(groups)
    if names.shape != (n_samples,):
        raise ValueError(f"groups has shape {names.shape}, but there are {n_samples} samples.")
    _, first, codes = np.unique(names, return_index=True, return_inverse=True)
    return first.argsort().argsort()[codes]


def class_counts(y: NDArray, codes: NDArray) -> NDArray:
    """[group, class] counts. The first sample's class comes first, whichever is the positive one."""
    return np.bincount(2 * codes + (y != y[0]), minlength=2 * codes.max() + 2).reshape(-1, 2)


def assign_folds(y: NDArray, groups: ArrayLike | None, n_folds: int, seed: int | None) -> NDArray:
    """Each sample's fold. A class that is in at least `n_folds` groups reaches every fold."""
    codes = group_codes(groups, len(y))
    counts = class_counts(y, codes)
    order = np.random.default_rng(seed).permutation(len(counts))
    fold_of_group = np.empty(len(counts), np.int64)
    if len(counts) == len(y):
        fold_of_group[order[counts[order, 1].argsort(kind="stable")]] = np.arange(len(y)) % n_folds
        return fold_of_group
    # Groups with both classes go first, then the larger ones, each to the fold that needs it most.
    order = order[np.lexsort((-counts[order].sum(axis=1), ~counts[order].all(axis=1)))]
    shares, held = counts / counts.sum(axis=0), np.zeros((n_folds, 2))
    for group in order:
        fold_of_group[group] = np.lexsort((held.sum(axis=1), (held * shares[group]).sum(axis=1)))[0]
        held[fold_of_group[group]] += shares[group]
    return fold_of_group[codes]


def stratified_splits(y: NDArray, groups: ArrayLike | None, n_folds: int, seed: int | None) -> list[Split]:
    """(training rows, held-out rows) for each fold that holds a sample."""
    fold = assign_folds(y, groups, n_folds, seed)
    return [(np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in np.unique(fold)]


def holdout_split(y: NDArray, groups: ArrayLike | None, share: float, seed: int | None) -> Split:
    """Hold out about `share` of each class, in whole groups. Both sides get both classes."""
    codes = group_codes(groups, len(y))
    counts = class_counts(y, codes)
    order = np.random.default_rng(seed).permutation(len(counts))
    # Seat each class on each side first. A group with both classes seats both, so those are
    # dealt out before any other: no side can then take the other's last one.
    is_held, is_free = np.zeros(len(counts), bool), np.ones(len(counts), bool)
    for wanted in ([0, 1], [0], [1]):
        suitable = order[counts[order][:, wanted].all(axis=1)]
        for held in (False, True):
            options = suitable[is_free[suitable]]
            if len(options) and not counts[~is_free & (is_held == held)][:, wanted].any():
                is_held[options[0]], is_free[options[0]] = held, False
    if not counts[is_held].any(axis=0).all():
        raise ValueError("A hold-out needs at least two samples (or two groups) of each class.")
    first, second = (share * counts.sum(axis=0) - counts[is_held].sum(axis=0)).tolist()
    for group, (a, b) in zip(order[is_free[order]].tolist(), counts[order[is_free[order]]].tolist(), strict=True):
        if abs(first - a) + abs(second - b) < abs(first) + abs(second):
            is_held[group], first, second = True, first - a, second - b
    return np.flatnonzero(~is_held[codes]), np.flatnonzero(is_held[codes])
