"""Exit statuses."""

INTERRUPTED = 130
