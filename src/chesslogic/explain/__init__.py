"""The solver's answers with their reasons: check, attackers, valid, why, and diagrams."""
