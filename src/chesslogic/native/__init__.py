"""Translating the kernel's subset of Python to machine code; the only importer of llvmlite."""
