"""Searching files of games and positions."""
