"""The system's clipboard."""


def to_clipboard(text: str) -> bool:
    """Copy some text, and say whether the clipboard holds it now."""
    import pyperclip

    try:
        pyperclip.copy(text)
        return pyperclip.paste().splitlines() == text.splitlines()
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False
