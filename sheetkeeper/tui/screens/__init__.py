"""What the panels show: a sheet or the encounter, and the log below either."""
