"""Everything that a user can do, written once for the app, the commands and the Python API.

A function here takes references and values, reads, asks the engine, saves and logs. It returns a result or raises a
Refusal. Only `lookup`, `assignments` and the functions with `typed` in their names read words.
"""
