"""Help for those who write rule files: lint, tests and the catalogue."""
