"""One character under its game's rules: reading its data, working out what follows, and changing it."""
