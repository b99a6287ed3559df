"""Running the app in a real terminal, so that however it ends the terminal is restored and typed text is kept."""

import sys
from contextlib import suppress

from sheetkeeper.errors import EXPECTED
from sheetkeeper.tui import signals
from sheetkeeper.tui.app import Sheetkeeper
from sheetkeeper.words import clean

_FAILED = 1


def run(app: Sheetkeeper) -> int:
    """Run the app until it ends, and return the exit status."""

    def end(number: int) -> None:
        if app.return_code is None:
            app.call_later(app.exit, return_code=signals.exit_status(number))  # After the keys that came before it.
        elif number not in signals.HANG_UP:
            app.waits_for_exports = False

    def stop() -> None:
        with suppress(*EXPECTED):
            app.state.dialogs.keep_drafts()
        with app.suspend():
            signals.stop_until_foreground()

    def take_terminal_again() -> None:
        """After a SIGSTOP, which gives no warning, a shell has had the terminal."""
        if signals.is_in_background():
            signals.stop_until_foreground()
        with app.suspend():
            pass

    with (
        signals.handled(signals.ENDING, signals.in_loop(end)),
        signals.handled(signals.STOP, signals.in_loop(lambda _: app.call_later(stop))),
        signals.handled(signals.CONTINUE, signals.in_loop(lambda _: app.call_later(take_terminal_again))),
    ):
        app.run()

    with suppress(OSError):  # The terminal may have closed.
        for message in app.last_words:
            print(clean(message), file=sys.stderr)
    if app.return_code is None:  # Nobody asked it to end.
        return _FAILED
    return app.return_code or (_FAILED if app.last_words else 0)
