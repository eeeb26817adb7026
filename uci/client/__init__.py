"""The other end of UCI: running another engine."""
