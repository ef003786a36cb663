"""Records a run, scores it against ground truth and reports on it."""
