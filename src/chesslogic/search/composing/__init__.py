"""Composing: the settings of a problem that are sound."""
