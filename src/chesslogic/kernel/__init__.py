"""Generating, making, searching and replaying moves, written once in the subset that `subset` describes."""
