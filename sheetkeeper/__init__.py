"""Character sheets, derived stats and dice, over plain TOML files."""

__version__ = "0.1.0"
