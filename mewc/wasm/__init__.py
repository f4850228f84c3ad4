"""Prints the closed program as a WebAssembly module that uses its host's collector and strings."""
