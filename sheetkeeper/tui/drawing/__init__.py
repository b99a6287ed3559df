"""How text gets onto the screen: themes, lines and rows."""
