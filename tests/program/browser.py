"""Drives Chromium through its DevTools pipe, with real mouse and key events."""

import base64
import json
import os
import subprocess
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe"]


class Browser:
    def __init__(self, width=1280, height=720):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.received = b""
        self.last_id = 0
        self.session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(domain + ".enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.received:
            more = self.process.stdout.read1()
            if not more:
                raise RuntimeError("Chromium has ended")
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                           awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(one => one.textContent)")

    def point(self, selector, text=None, across=0.5):
        """A point in the first element that matches, and that has this text if one is given."""
        box = self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})].find(
            one => [null, one.textContent].includes({json.dumps(text)}))
            .getBoundingClientRect().toJSON()""")
        return {"x": box["x"] + box["width"] * across, "y": box["y"] + box["height"] / 2}

    def click(self, selector, text=None, across=0.5):
        point = self.point(selector, text, across)
        for kind, held in ("mousePressed", 1), ("mouseReleased", 0):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", buttons=held,
                      clickCount=1, **point)

    def press(self, *keys):
        for key in keys:
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
