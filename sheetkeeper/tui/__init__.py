"""The app. It draws and asks; `play` does the rest."""
