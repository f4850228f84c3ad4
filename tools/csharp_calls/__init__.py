"""Random C# libraries, and the same calls of them in C# and in Mew. The C# compiler is the judge."""
