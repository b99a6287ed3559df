"""What each key does: ask the user what is still unknown, then call `play`."""
