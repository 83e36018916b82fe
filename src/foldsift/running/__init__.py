"""What the Snakefile leans on: the list of jobs, which are out of date, and the console."""
