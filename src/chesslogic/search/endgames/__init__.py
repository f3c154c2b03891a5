"""Endgame tables: every position of some material, solved backwards from the endings."""
