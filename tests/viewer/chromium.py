"""The system's Chromium, started so that it can reach nothing but 127.0.0.1."""

import shutil

COMMAND = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def launch(playwright):
    """Playwright itself turns off background networking, updates and reports."""
    return playwright.chromium.launch(executable_path=COMMAND, args=FLAGS)
