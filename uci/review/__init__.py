"""What `analyse` does with a file of games: the run, the summary, the report, and other engines."""
