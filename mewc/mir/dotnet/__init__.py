"""The passes that only .NET gets: they do what a C compiler does by itself, and the JIT does not."""
