"""The methods of the public classes that loops call, as machine code."""
