"""Taking moves back: the last moves of a position, in any rule set."""
