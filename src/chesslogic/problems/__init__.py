"""Solving composed problems."""
