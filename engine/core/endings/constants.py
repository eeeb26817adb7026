"""The numbers of the endings, in the evaluation's units."""

# core: declarations

# Mating a bare king.
HUNT_BASE = 5000  # above what the network gives, so that the last enemy man is worth taking
HUNT_EDGE_STEP = 60
HUNT_KING_STEP = 50
HUNT_KNIGHT_STEP = 10
HUNT_CORNER_STEP = 220
