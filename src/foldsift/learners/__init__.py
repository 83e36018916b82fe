"""One module a learner."""
