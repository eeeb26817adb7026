"""The numbers that all networks share. engine/search/shape.py has those that differ, and the layout."""

# core: declarations

INPUTS = 768  # 12 pieces on 64 squares, as one side sees them
MAX_ZONES = 16  # a side has other weights for each part of the board that its king can be in
MAX_WIDTH = 1024
WIDTH_STEP = 32
PREFETCHED_LINES = 8  # of a row, after which the processor fetches on by itself
OUTPUT_BUCKETS = 8  # all that follows the sums is chosen by the number of men
FIRST_UNITS = 16  # of a deep network's later layers
SECOND_UNITS = 16

# The threat inputs have this many planes for each colour. tension.py fills them: first the attacked men's.
POST_PLANES = 120  # where the next kind starts
PASSER_PLANES = 144
SCREEN_PLANES = 152
THREAT_PLANES = 176
THREAT_INPUTS = 22528  # two colours of each on 64 squares
POST_KINDS = 8
MAX_THREATS = 448  # on one board: each square has one victim at most, and for each colour one of the others
THREAT_STEP = 64  # they feed the first sums, a multiple of this many
PREFETCHED_THREAT_LINES = 4

# Weights are 16-bit, and these stand for 1. A sum times an output weight must fit 16 bits: 255 * 127 does.
HIDDEN_ONE = 255
OUTPUT_ONE = 128
PRODUCT_SHIFT = 5
UNIT_ONE = 2032  # the activations of the later layers: HIDDEN_ONE squared, shifted
LAYER_SHIFT = 9
LAYER_ONE = 512  # their weights
BYTE_SHIFT = 4  # a coarse network's products lose this many more bits, to fit seven
COARSE_ROWS = 17  # in each of its buckets: one for each first unit, and then the output's
LINE_BYTES = 64

# The output is the logit of the expected result. One logit is this many of the teacher's centipawns,
# and this many of the search's units.
TEACHER_SCALE = 170
SEARCH_SCALE = 320
MAX_NETWORK_SCORE = 4000
