"""Running the rules backwards: last moves, retractors, and whether a position can have arisen."""
