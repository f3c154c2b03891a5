"""Running a compiled game: as Python while questions are short, and as machine code once they are not."""
