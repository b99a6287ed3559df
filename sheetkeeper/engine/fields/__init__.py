"""The kinds of field. Each is a class that owns how it is defined, read, shown, stepped and put in a schema."""
