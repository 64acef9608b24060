# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Opens the example in headless Chromium, and compares its two pictures with NumPy's.

usage: browse.py FOLDER SCREENSHOT
"""

import base64
import functools
import http.server
import json
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np


class Browser:
    """Speaks the DevTools protocol, over the descriptors 3 and 4."""

    def __init__(self, profile):
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []  # Chromium has none for root.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null', "-",
             "--headless", *sandbox,
             "--remote-debugging-pipe", f"--user-data-dir={profile}", "--enable-unsafe-webgpu",
             "--use-webgpu-adapter=swiftshader", "--enable-unsafe-swiftshader",
             "--disable-gpu-watchdog", "--disable-background-networking", "--no-proxy-server",
             "--disable-component-update", "--disable-dev-shm-usage", "--hide-scrollbars",
             "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": profile})
        self.unread, self.session = b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)

    def wait_for(self, key, value):
        while True:
            while b"\0" not in self.unread:
                more = self.process.stdout.read1()
                assert more, "Chromium ended"
                self.unread += more
            text, _, self.unread = self.unread.partition(b"\0")
            if (message := json.loads(text)).get(key) == value:
                return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        return self.wait_for("id", 1)["result"]

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, awaitPromise=True,
                         returnByValue=True)["result"].get("value")


def draw(real, width, height, x, y, step, limit):
    a = (x + (np.arange(width) - width // 2) * step).astype(real) * real(2.0**-60)
    b = (y - (np.arange(height) - height // 2) * step).astype(real) * real(2.0**-60)
    a, b = np.meshgrid(a, b)
    x, y, count = np.zeros_like(a), np.zeros_like(a), np.zeros(a.shape, np.int64)
    for _ in range(limit):
        stays = x * x + y * y <= 4
        x, y = np.where(stays, x * x - y * y + a, x), np.where(stays, real(2) * x * y + b, y)
        count += stays
    phases = np.stack([count * 5, count * 5 + 90, count * 3 + 200], -1)
    colours = np.where(phases & 256, ~phases, phases) & 255
    colours[count == limit] = 0
    return np.concatenate([colours, np.full((height, width, 1), 255)], -1)


def main(folder, screenshot):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        browser.call("Page.enable")
        browser.call("Emulation.setDeviceMetricsOverride", width=816, height=356,
                     deviceScaleFactor=1, mobile=False)
        browser.call("Page.navigate", url=f"http://127.0.0.1:{server.server_port}/")
        browser.wait_for("method", "Page.loadEventFired")
        status = browser.evaluate("drawn.then(() => document.getElementById('status').textContent)")
        assert status.startswith("A pixel is"), status
        picture = browser.call("Page.captureScreenshot")["data"]
        Path(screenshot).write_bytes(base64.b64decode(picture))
        view = [int(text) for text in browser.evaluate("Object.values(view).map(String)")]
        pictures = {}
        for name, real in ("in_float", np.float32), ("in_double", np.float64):
            pixels = browser.evaluate(
                f"[...{name}.getContext('2d').getImageData(0, 0, 384, 256).data]")
            pictures[name] = np.reshape(pixels, (256, 384, 4))
            np.testing.assert_array_equal(pictures[name], draw(real, 384, 256, *view), name)
        browser.process.stdin.close()
        browser.process.wait()
    for name, picture in pictures.items():
        print(f"{name}: {np.unique(picture, axis=1).shape[1]} different columns")


main(*sys.argv[1:])
