"""Running a Python function for the C library, in this process or in one of its own."""
