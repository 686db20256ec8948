"""Installs what the tests need and runs them. Arguments go to pytest."""

import os
import subprocess
import sys

from environment import BIN, ROOT, install

install("[dev]")
os.environ["PYTHONUTF8"] = "1"  # The tests' files are UTF-8, which is not the default on Windows.
pytest = [BIN / "python", "-m", "pytest", "--numprocesses=auto", "--dist=loadfile"]
sys.exit(subprocess.call([*pytest, *sys.argv[1:]], cwd=ROOT))
