"""Many games played in step, with numbered moves and planes, for programs that learn."""
