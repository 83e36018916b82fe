"""What every other package uses: errors, the dataset, splits, seeds, metrics, scaling and files."""
