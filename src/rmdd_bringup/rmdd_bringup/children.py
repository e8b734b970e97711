"""Nodes as child processes.

They are forked from a parent that has imported ROS but not started it. Each is a process of its
own, yet they share the memory of those imports and pay for them once.
"""

import ctypes
import gc
import os
import signal
import sys
import traceback
from dataclasses import dataclass
from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NoReturn

from setproctitle import setproctitle

from rmdd_bringup.catalogue import NODES
from rmdd_common.params import Params

if TYPE_CHECKING:
    from rmdd_common.ros.node import Tell

_PR_SET_PDEATHSIG = 1
_SHARED_MODULES = ("rmdd_common.ros.process", "rmdd_common.ros.branch_node", "sensor_msgs.msg")


def preload() -> None:
    for name in _SHARED_MODULES:
        import_module(name)
    gc.freeze()  # or each child's collector would copy every page by visiting it


@dataclass
class Child:
    name: str
    params: Params
    pid: int = 0
    """0 while it is not running."""
    starts: int = 0

    def start(self, tell: "Tell") -> None:
        sys.stdout.flush()
        self.starts += 1
        parent = os.getpid()
        # Until the child has its own handlers, the parent's would swallow a request to stop.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        self.pid = os.fork()
        if not self.pid:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if not self.pid:
            self._be_node(tell, parent)

    def send(self, number: int) -> None:
        if self.pid:
            os.kill(self.pid, number)

    def poll(self) -> int | None:
        """Its exit status, negative for a signal, if it has just ended."""
        if not self.pid:
            return None
        pid, status = os.waitpid(self.pid, os.WNOHANG | os.WUNTRACED)
        if not pid:
            return None
        if os.WIFSTOPPED(status):  # as good as hung, and deaf to its own watchdog
            self.send(signal.SIGKILL)
            return None
        self.pid = 0
        return os.waitstatus_to_exitcode(status)

    def _be_node(self, tell: "Tell", parent: int) -> NoReturn:
        status = 1
        try:
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
            os.dup2(sys.stderr.fileno(), 1)  # standard output holds the result alone
            setproctitle(f"rmdd_{self.name}")
            if os.getppid() == parent:
                run_node = resolve_name("rmdd_common.ros.process:run_node")
                status = run_node(resolve_name(NODES[self.name].node), self.params, tell)
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stderr.flush()
            os._exit(status)
