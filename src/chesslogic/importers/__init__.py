"""Other programs' descriptions of pieces and games, turned into rule text."""
