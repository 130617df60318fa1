"""Which photos show a place best: the density tree, the canonical view, and the greedy baseline."""

METHODS = ("density-tree", "canonical", "greedy")
BANDWIDTH = 0.3  # of the median distance between two photos
MOST_PHOTOS = 300  # on which a place is ranked, unless all are asked for
