import math
import re
from statistics import geometric_mean, median


def work_out(text, sample):
    """The probability and the class, by the steps and tables of a formula.txt. `sample` maps names to text."""
    _, steps, *blocks = text.strip("\n").split("\n\n")
    tables = {}
    for header, *rows in ([line.split("\t") for line in block.splitlines()] for block in blocks):
        tables[header[0]] = [dict(zip(header, row, strict=True)) for row in rows]
    constant = {row["constant"]: float(row["value"]) for row in tables["constant"]}

    def value(name):
        is_blank = sample[name] == "" or ("A zero counts as blank" in steps and float(sample[name]) == 0)
        return None if is_blank else float(sample[name])

    total = constant["intercept"]
    for row in tables["feature"]:
        x = value(row["feature"])
        if x is not None and "GEOMEAN(MAX(x / level, 0.01))" in steps:
            pairs = [(value(other["reference"]), float(other["level"])) for other in tables["reference"]]
            x /= geometric_mean(max(found / level, 0.01) for found, level in pairs if found is not None)
        if x is not None and "ASINH(x / cofactor)" in steps:
            x = math.asinh(x / constant["cofactor"])
        if x is not None and (log := re.search(r"LOG\(x( \+ 1)?, 2\)", steps)):
            x = math.log2(x + bool(log[1]))
        if x is None:
            x = float(row["if_blank"])
        if "MEDIAN(low, x, high)" in steps:
            x = median([float(row["low"]), x, float(row["high"])])
        total += float(row["weight"]) * x
    for row in tables.get("covariate", []):
        cell = sample[row["covariate"]]
        x = float(row["if_blank"]) if cell == "" else cell == row["level"] if row["level"] else float(cell)
        total += float(row["weight"]) * x
    probability = 1 / (1 + math.exp(-total))
    return probability, probability > constant["cutoff"]
