"""What long jobs and files need, with no chess in it."""
