"""The rules of any game, as pure functions of a system definition and a sheet's data."""
