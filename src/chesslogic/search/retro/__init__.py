"""Whether a position can have arisen in play from the start."""
