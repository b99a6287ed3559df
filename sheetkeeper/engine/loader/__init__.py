"""From the data of a system file to a `System`, or to every mistake in it."""
