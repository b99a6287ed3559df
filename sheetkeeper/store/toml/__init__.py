"""TOML files that people also edit: reading them, and changing only the text that an edit is about."""
