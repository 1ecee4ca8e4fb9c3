"""A command on a pseudo-terminal, with a person at its keys."""

import os
import pty
import select
import subprocess
import termios

from tests.support.service import EVALPROC


class Terminal:
    def __init__(self, *arguments, cwd):
        self._screen, self._device = pty.openpty()
        self._modes = termios.tcgetattr(self._device)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._device)
        env = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
        self.process = subprocess.Popen([*EVALPROC, *arguments], cwd=cwd, env=env, **streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)
        os.close(self._device)

    def read_until(self, text):
        shown = b""
        while text.encode() not in shown:
            assert select.select([self._screen], [], [], 60)[0], f"{text!r} was not shown, only {shown!r}"
            shown += os.read(self._screen, 2**16)
        return shown.decode()

    def page(self):
        """The next case that `review` shows."""
        return self.read_until("[q]uit")

    def press(self, keys):
        os.write(self._screen, keys.encode())

    @property
    def is_restored(self):
        return termios.tcgetattr(self._device) == self._modes
