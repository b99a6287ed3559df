import asyncio
import inspect
from contextlib import asynccontextmanager

import pytest

from tests.tui.driving import Driver, make_app


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Run the tests that are coroutines."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    names = inspect.signature(pyfuncitem.obj).parameters
    asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
    return True


@pytest.fixture(autouse=True)
def clipboard(monkeypatch):
    """A stand-in for the system's clipboard, which answers unless `answers` is turned off."""
    import pyperclip

    class Clipboard:
        answers = True
        text = ""

        def copy(self, text):
            if not self.answers:
                raise pyperclip.PyperclipException
            self.text = text

    clipboard = Clipboard()
    monkeypatch.setattr(pyperclip, "copy", clipboard.copy)
    monkeypatch.setattr(pyperclip, "paste", lambda: clipboard.text)
    return clipboard


@pytest.fixture
def launch(folder):
    @asynccontextmanager
    async def launch(file=None, size=(80, 24), faces=None):
        async with make_app(folder, file, faces).run_test(size=size) as pilot:
            await pilot.pause()
            yield Driver(pilot, folder)

    return launch
