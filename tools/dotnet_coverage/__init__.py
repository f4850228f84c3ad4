"""How much of .NET's shared frameworks a Mew program can use."""
