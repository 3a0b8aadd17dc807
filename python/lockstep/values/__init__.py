"""Python's objects as the values of the C library."""
