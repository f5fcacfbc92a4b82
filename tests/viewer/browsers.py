"""The system's Chromium and Firefox, started so that they can reach nothing but 127.0.0.1."""

import shutil

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,  # no DNS over HTTPS
    "network.captive-portal-service.enabled": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "fission.autostart": False,  # fewer processes to start
    "dom.ipc.processPrelaunch.enabled": False,
}
COMMANDS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


def installed(name):
    return next(filter(None, map(shutil.which, COMMANDS[name])), None)


def launch(playwright, name):
    """Playwright itself turns off background networking, updates and reports."""
    if name == "chromium":
        return playwright.chromium.launch(executable_path=installed(name), args=CHROMIUM_FLAGS)
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=installed(name), firefox_user_prefs=FIREFOX_PREFERENCES
    )
