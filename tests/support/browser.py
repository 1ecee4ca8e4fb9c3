"""Real headless Chromium, on files."""

import subprocess
import tempfile

from tests.support.tools import require

_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


def chromium(page, *arguments):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [
            require("chromium", "to open the report"),
            *("--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars", "--enable-logging=stderr"),
            *_OFFLINE,
            f"--user-data-dir={profile}",
            *arguments,
            page.resolve().as_uri(),
        ]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)


def screenshot(page, picture, width, height, *arguments):
    chromium(page, f"--screenshot={picture}", f"--window-size={width},{height}", *arguments)
