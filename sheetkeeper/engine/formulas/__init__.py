"""The formulas of a system file: reading them, and working them out within bounds."""
