"""The numbers of samples, and of the games that give them. Scores are in the search's units."""

# core: declarations

GAME_PLIES = 64  # later phases come from games that start there, as endings would crowd out the rest
IDLE_PLIES = 16  # without a capture or pawn move, after which a game shows nothing new
FEWEST_MEN = 5  # smaller endings are known exactly
GAME_NOISE = 20  # on the evaluation, so that no two games go alike
CARELESS_LEAD = 100  # a side that leads by more gets the rest as noise too, which keeps games close
LOPSIDED_SCORE = 600  # games are given up by chance past this, and few such samples are kept
LOPSIDED_ODDS = 4
DECIDED_SCORE = 1500
WITNESSED = 512  # evaluations kept from one move's search
MAX_FAMILY = 64  # the fit leaves out any further samples of a family
