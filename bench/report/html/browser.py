"""Drives headless Chromium through the DevTools protocol, over a pair of pipes."""

import fcntl
import json
import os
import shutil
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    "--remote-debugging-pipe",
]
KEY_CODES = {"Enter": 13, "Home": 36, "ArrowRight": 39}


def high_pipe() -> list[int]:
    """A pipe whose ends cannot collide with the descriptors that Chromium expects."""
    ends = os.pipe()
    moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in ends]
    for end in ends:
        os.close(end)
    return moved


class Browser:
    """One tab. It records every request that the page makes, and all that it logs."""

    def __init__(self, profile: Path) -> None:
        program = shutil.which("chromium")
        if not program:
            raise FileNotFoundError("chromium is not on PATH; tools/test installs it")
        # Chromium does not start as root with its sandbox on.
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        commands, replies = high_pipe(), high_pipe()
        # Its sockets go under TMPDIR, and their paths must be shorter than a test's.
        environment = {"PATH": os.environ["PATH"], "HOME": str(profile)}
        self.pid = os.posix_spawn(
            program, [program, *flags, f"--user-data-dir={profile}", "about:blank"], environment,
            file_actions=[(os.POSIX_SPAWN_DUP2, commands[0], 3),
                          (os.POSIX_SPAWN_DUP2, replies[1], 4),
                          (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
        os.close(commands[0])
        os.close(replies[1])
        self.commands = os.fdopen(commands[1], "wb")
        self.replies = replies[0]
        self.unread = b""
        self.last_id = 0
        self.loaded = False
        self.requests: list[str] = []
        self.complaints: list[str] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ["Page", "Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")
        self.resize(1400)

    def close(self) -> None:
        self.session = {}
        self.send("Browser.close")
        os.waitpid(self.pid, 0)

    def send(self, method: str, **params: Any) -> None:
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.commands.write(json.dumps(message).encode() + b"\0")
        self.commands.flush()

    def receive(self) -> Any:
        while b"\0" not in self.unread:
            more = os.read(self.replies, 1 << 20)
            if not more:
                raise EOFError("Chromium has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        if method == "Page.loadEventFired":
            self.loaded = True
        elif method == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        elif method in ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"]:
            self.complaints.append(json.dumps(message["params"]))
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def load(self, page: Path) -> None:
        self.requests, self.complaints, self.loaded = [], [], False
        self.call("Page.navigate", url=page.as_uri())
        while not self.loaded:
            self.receive()

    def open(self, page: Path) -> None:
        self.load(page)
        self.settle()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def settle(self) -> None:
        """Waits for the end of a frame, by when events have run and charts know their width."""
        self.evaluate("new Promise((done) => "
                      "setTimeout(() => requestAnimationFrame(() => setTimeout(done))))")

    def resize(self, width: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)
        self.settle()

    def each(self, selector: str, expression: str) -> Any:
        """The value of `expression` for each element `e` that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")

    def texts(self, selector: str) -> list[str]:
        return list(self.each(selector, "e.textContent"))

    def act(self, selector: str, statement: str) -> None:
        """Runs `statement` on `e`, the first element that matches."""
        self.evaluate(f"{{const e = document.querySelector({json.dumps(selector)}); {statement}}}")
        self.settle()

    def click(self, selector: str) -> None:
        self.act(selector, "e.dispatchEvent(new MouseEvent('click', {bubbles: true}))")

    def enter(self, selector: str, value: str) -> None:
        """Gives a menu or a text field a value."""
        self.act(selector, f"e.value = {json.dumps(value)}; "
                 "for (const kind of ['input', 'change']) e.dispatchEvent(new Event(kind))")

    def press(self, selector: str, key: str) -> None:
        self.act(selector, "e.focus()")
        for kind in ["keyDown", "keyUp"]:
            self.call("Input.dispatchKeyEvent", type=kind, key=key,
                      windowsVirtualKeyCode=KEY_CODES[key], text="\r" if key == "Enter" else "")
        self.settle()
