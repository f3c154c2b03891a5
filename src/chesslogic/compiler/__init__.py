"""A rule book to a compiled game: constants, tables and generated code for the kernel."""
