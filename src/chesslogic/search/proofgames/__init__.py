"""Proof games: deducing what each piece must have done, and searching what is left."""
