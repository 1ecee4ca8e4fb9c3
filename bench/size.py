"""What a default install puts on disk."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.tools import ROOT


def installed_size(_stand_ins):
    """As the README installs it, without the environment's own pip and without the models."""
    with tempfile.TemporaryDirectory() as folder:
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--target", folder]
        subprocess.run([*install, "--no-warn-conflicts", "--constraint", ROOT / "constraints.txt", ROOT], check=True)
        sizes = {file: file.stat().st_size / 1e6 for file in Path(folder).rglob("*") if file.is_file()}
    bytecode = sum(size for file, size in sizes.items() if file.suffix == ".pyc")
    yield "Installed size", f"{sum(sizes.values()) - bytecode:.0f} MB, and {bytecode:.0f} MB of bytecode"
