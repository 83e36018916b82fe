"""From a `Results` to printed tables, figures and one HTML page."""
