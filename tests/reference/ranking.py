def errors_by_counting_pairs(y, scores):
    gaps = scores[y == 1][:, None] - scores[y == 0][None, :]
    return int(2 * (gaps < 0).sum() + (gaps == 0).sum())
