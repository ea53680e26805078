"""Drives headless Chromium through its debugging pipe, so that no port is opened."""

import base64
import json
import subprocess
import time
from contextlib import contextmanager


class Page:
    def __init__(self, process, downloads):
        self.process, self.downloads = process, downloads
        self.number, self.session, self.pending, self.errors = 0, None, b"", []
        self.download, self.completed = {}, set()
        saving = {"behavior": "allowAndName", "downloadPath": str(downloads), "eventsEnabled": True}
        self.call("Browser.setDownloadBehavior", **saving)
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)[
            "sessionId"
        ]
        for domain in ("Page", "Runtime"):
            self.call(f"{domain}.enable")

    def until(self, wanted):
        while True:
            while b"\0" not in self.pending:
                chunk = self.process.stdout.read1()
                assert chunk, "the browser has gone"
                self.pending += chunk
            text, _, self.pending = self.pending.partition(b"\0")
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"])
            if message.get("method") == "Browser.downloadWillBegin":
                self.download = message["params"]
            if message.get("params", {}).get("state") == "completed":
                self.completed.add(message["params"]["guid"])
            if wanted(message):
                return message

    def call(self, method, **params):
        self.number += 1
        message = {"id": self.number, "method": method, "params": params}
        message |= {"sessionId": self.session} if self.session else {}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        return self.until(lambda reply: reply.get("id") == self.number)["result"]

    def open(self, file, fragment=""):
        self.call("Page.navigate", url=file.as_uri() + fragment)
        while not self.value("location.protocol == 'file:' && document.readyState == 'complete'"):
            time.sleep(0.02)

    def value(self, code):
        result = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def each(self, selector, field="textContent"):
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => e.{field})"
        )

    def choose(self, name, value):
        self.value(
            f"""{{ const e = document.getElementById("{name}"); e.value = {json.dumps(value)};
            for (const kind of ["input", "change"]) e.dispatchEvent(new Event(kind)); }}"""
        )

    def saved(self, name):
        self.download = {}
        self.each(f"[data-saves='{name}']", "click()")
        deadline = time.monotonic() + 30
        # The file exists before it is whole, so wait for the browser's word.
        while self.download.get("guid") not in self.completed and time.monotonic() < deadline:
            time.sleep(0.02)
            self.call("Browser.getVersion")
        assert self.download["suggestedFilename"] == name
        return (self.downloads / self.download["guid"]).read_bytes().decode("utf-8-sig")

    def screenshot(self):
        return base64.b64decode(
            self.call("Page.captureScreenshot", captureBeyondViewport=True)["data"]
        )


@contextmanager
def browsing(browser, folder):
    command = [browser, "--headless", "--no-sandbox", "--disable-background-networking"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}/profile"]
    command += ["--window-size=1240,1400", "--remote-debugging-pipe"]
    # Chromium reads descriptor 3 and writes 4.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command]
    with subprocess.Popen(shell, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        page = Page(process, folder)
        yield page
        assert not page.errors
