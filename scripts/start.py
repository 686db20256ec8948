"""Installs Hookwright and starts it. Arguments go to `hookwright serve`."""

import os
import signal
import subprocess
import sys

from environment import BIN, install

install()
serve = [BIN / "hookwright", "serve", *sys.argv[1:]]
if sys.platform == "win32":  # where `exec` would give the prompt back while the server runs on
    server = subprocess.Popen(serve)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the server, which ends in order
    sys.exit(server.wait())
os.execv(serve[0], serve)
