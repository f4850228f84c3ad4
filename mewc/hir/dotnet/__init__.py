"""C#'s rules for using .NET members. `bodies` imports them when it first meets a .NET type, and no sooner.

All of it binds to ordinary HIR: a conversion, an operator or a `for` over a .NET type becomes calls of .NET members.
"""
