"""Asking a position a question, and finding the positions that answer one."""
