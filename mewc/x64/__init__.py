"""`--target x64`: machine code of our own, in an ELF object that the C compiler links to the runtime."""
