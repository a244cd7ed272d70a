"""Lists and pages of datasets, jobs and runs, in the shapes of `core.answers.catalog`."""
