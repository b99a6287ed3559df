"""Making one version of a file out of two, by what its parts mean. Nothing here reads or writes a file."""
