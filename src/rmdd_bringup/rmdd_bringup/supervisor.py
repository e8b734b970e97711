"""Runs the live graph: starts its nodes, restarts any that end, and stops them in order."""

import os
import pickle
import select
import signal
import socket
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import msgspec

from rmdd_bringup.children import Child, preload
from rmdd_bringup.domains import claim_domain, wanted_domain
from rmdd_bringup.shared_memory import remove_stale_segments
from rmdd_common.errors import InputError
from rmdd_common.params import Params
from rmdd_common.trip import Trip
from rmdd_common.windows import Alert, Window

_SOURCES = ("camera", "player", "microphone", "sensors")
_POLL_S = 0.2
_STOP_LIMIT_S = 10.0
_REFUSED = 2  # a node's status for bad input
_MAX_BACKOFF_S = 5.0


class Supervisor:
    def __init__(
        self,
        nodes: Mapping[str, Params],
        on_alert: Callable[[Alert], None] = lambda alert: None,
        on_note: Callable[[str], None] = lambda note: None,
    ) -> None:
        self.trip = Trip()
        self.restarts = 0
        self._children = {name: Child(name, params) for name, params in nodes.items()}
        self._on_alert, self._on_note = on_alert, on_note
        self._news, self._post = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._post.setblocking(False)
        self._due_s: dict[str, float] = dict.fromkeys(nodes, 0.0)
        self._started_s: dict[str, float] = {}
        self._stopping = False
        self._refusal: InputError | None = None

    def run(self, duration_s: float | None = None) -> Trip:
        """Until the player ends, `duration_s` has passed, or a signal asks to stop."""
        wanted = wanted_domain()
        domain, claim = claim_domain(wanted)
        if domain != wanted:
            self._on_note(f"another run holds ROS domain {wanted}; this one uses {domain}")
        os.environ["ROS_DOMAIN_ID"] = str(domain)
        stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        handlers = {number: signal.signal(number, self._ask_to_stop) for number in stop_signals}
        remove_stale_segments()
        preload()
        try:
            while not self._stopping and self.trip.duration_s < (duration_s or float("inf")):
                self._start_due()
                self._listen(_POLL_S)
                self._notice_ends()
        finally:
            self._stop()
            remove_stale_segments()
            claim.close()
            for number, handler in handlers.items():
                signal.signal(number, handler)
        if self._refusal:
            raise self._refusal
        return self.trip

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True

    def _tell(self, news: Window | str | InputError) -> None:
        """Runs in a child, which must never wait for this process."""
        with suppress(OSError):
            self._post.send(pickle.dumps(news))

    def _listen(self, timeout_s: float) -> None:
        while select.select([self._news], [], [], timeout_s)[0]:
            timeout_s = 0
            news = pickle.loads(self._news.recv(1 << 16))  # only this process's children can send
            if isinstance(news, InputError) and self.trip.origin_s is None:
                self._refusal, self._stopping = self._refusal or news, True
            elif isinstance(news, str | InputError):
                self._note(str(news))
            else:
                for alert in self.trip.add(news):
                    self._on_alert(alert)

    def _note(self, note: str) -> None:
        self._on_note(note)
        if note not in self.trip.notes:
            self.trip.notes.append(note)

    def _start_due(self) -> None:
        for name, due_s in list(self._due_s.items()):
            if time.monotonic() >= due_s:
                child = self._children[name]
                if name == "player" and self.trip.origin_s:
                    child.params = msgspec.structs.replace(
                        child.params, started_s=self.trip.origin_s
                    )
                del self._due_s[name]
                self._started_s[name] = time.monotonic()
                child.start(self._tell)

    def _notice_ends(self) -> None:
        for name, child in self._children.items():
            status = child.poll()
            if status is not None:
                self._listen(0)  # for its last words
            if status is None or self._stopping:
                continue
            if name == "player" and status in (0, _REFUSED):
                self._stopping = True
                continue
            how = f"was killed by {signal.Signals(-status).name}" if status < 0 else "ended"
            self._note(f"the {name} node {how}; starting it again")
            self.restarts += 1
            remove_stale_segments()
            steady = time.monotonic() - self._started_s[name] > 2 * _MAX_BACKOFF_S
            wait_s = 0 if steady else min(child.starts - 1, _MAX_BACKOFF_S)
            self._due_s[name] = time.monotonic() + wait_s

    def _stop(self) -> None:
        """Inputs go first and listeners last, so that the bag ends with fusion's last window."""
        for name in _SOURCES:
            if name in self._children:
                self._children[name].send(signal.SIGTERM)
        self._end(child for name, child in self._children.items() if name == "fusion")
        self._end(self._children.values())
        self._listen(0)

    def _end(self, group: Iterable[Child]) -> None:
        children = list(group)
        for child in children:
            child.send(signal.SIGTERM)
        deadline_s = time.monotonic() + _STOP_LIMIT_S
        while any(child.pid for child in children):
            self._listen(0.02)
            for child in children:
                if time.monotonic() > deadline_s:
                    child.send(signal.SIGKILL)
                child.poll()
