"""A character or a roll as Markdown, BBCode, plain text, HTML or PDF."""
