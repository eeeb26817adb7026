"""The network's shape: (KING_ZONES × INPUTS → HIDDEN) × 2 → 1, with a squared clipped ReLU."""

# core: declarations

INPUTS = 768  # 12 pieces on 64 squares, as one side sees them
KING_ZONES = 8  # a side has other weights for each part of the board that its king can be in
HIDDEN = 256
OUTPUT_BUCKETS = 8  # by the number of men

# Weights are 16-bit. An activation times an output weight must fit 16 bits too: 255 * 127 does.
HIDDEN_ONE = 255
OUTPUT_ONE = 128
MAX_OUTPUT_WEIGHT = 127
MAX_HIDDEN_WEIGHT = 500  # 65 of them fit 16 bits

# The output is the logit of the expected result. One logit is this many of the teacher's centipawns,
# and this many of the search's units.
TEACHER_SCALE = 170
SEARCH_SCALE = 320
MAX_NETWORK_SCORE = 4000
