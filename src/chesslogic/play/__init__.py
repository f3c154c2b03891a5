"""Lines of play: counting them, and what a game so far says of its last position."""
