"""Everything that is learned from training samples: preparation, selectors, learners and their vote."""
