"""From a file to a `Dataset`: `text/` makes a grid, `formats/` knows the files, and the rest finds the samples."""
