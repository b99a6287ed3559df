"""Each thing that a user can do, written once for the app and the commands: read, ask the engine, save, log."""
