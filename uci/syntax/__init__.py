"""The text of UCI lines, read and written."""
