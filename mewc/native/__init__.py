"""The native back end: prints a closed program as C, and builds it."""
