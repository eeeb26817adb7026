import pytest

from coachwhip.uci.cli.timeleft import in_words


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (0.1, "about 2 seconds"),
        (47.3, "about 47 seconds"),
        (1234, "about 21 minutes"),
        (100_000, "about 28 hours"),
        (1e7, "about 120 days"),
        (1e12, "about 32,000 years"),
        (float("inf"), "over a million years"),
        (None, "an unknown time"),
    ],
)
def test_a_time_in_words(seconds, words):
    assert in_words(seconds) == words
