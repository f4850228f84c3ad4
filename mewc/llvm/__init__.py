"""`--target llvm`: LLVM IR, which llvmlite optimises and compiles, and the C compiler links to the runtime."""
