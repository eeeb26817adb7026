"""The numbers of the descent, which the compiled trainer and the one for a GPU share."""

# core: declarations

# How far the errors of a family's samples go together. Least squares that allows for it learns more from
# how siblings differ, which is what a search asks, and less of what they share, which is easy to memorise.
KINSHIP_PERCENT = 50

# Adam's running means of the gradient and of its square reach back about this many steps.
MEAN_STEPS = 10
SQUARE_STEPS = 1000

OWN_RATE_PERCENT = 50  # a zone's or bucket's own weights see few samples, so they move less than shared ones
