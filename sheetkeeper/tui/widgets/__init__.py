"""The few Textual widgets. They know nothing of characters."""
