"""The compiled units for any processor."""
