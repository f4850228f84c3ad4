"""Turns the `task`, `rule` and `setup` of a build file into a program that calls `std.build.engine`."""
