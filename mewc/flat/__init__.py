"""The closed program in machine words, on the C runtime: all that the x86-64 and LLVM printers have in common."""
