"""The camera node: a V4L2 device or a stream as sensor_msgs/Image."""

import threading

from rmdd_common import topics
from rmdd_common.health import ERROR
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_io.camera import Camera, CameraError, shown
from rmdd_io.params import CameraParams
from rmdd_io.ros.images import image_message

_RETRY_S = 1.0
_STUCK_S = 15.0  # OpenCV gives up on a silent device after 10 s


class CameraNode(RmddNode[CameraParams]):
    params_type = CameraParams

    def setup(self) -> None:
        self._output = self.publisher(topics.IMAGE)
        self._stop = threading.Event()
        self._trouble = self._told = ""
        self._picture_s = self._active_s = self.now_s()
        self._thread = threading.Thread(target=self._capture, daemon=True)
        self._thread.start()

    def diagnose(self) -> None:
        if not self._thread.is_alive() or self.now_s() - self._active_s > _STUCK_S:
            raise RuntimeError("the camera's driver has hung")  # only a new process frees it
        silent = self.now_s() - self._picture_s > self.params.reopen_s
        cause = self._trouble or ("no pictures are arriving" if silent else "")
        trouble = cause and f"camera {shown(self.params.device)}: {cause}"
        self.health.trouble("camera", trouble, ERROR)
        if trouble and trouble != self._told:
            self.tell(f"{trouble}; trying again")
        self._told = trouble

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=1.0)

    def _capture(self) -> None:
        camera = Camera(self.params)
        while not self._stop.is_set():
            try:
                for picture in camera.pictures():
                    if self._stop.is_set():
                        return
                    self._output.publish(image_message(picture, self.header(frame_id="camera")))
                    self.health.count()
                    self._picture_s = self._active_s = self.now_s()
                    self._trouble = ""
            except CameraError as error:
                self._trouble, self._active_s = str(error), self.now_s()
            self._stop.wait(_RETRY_S)


def main() -> int:
    return run_node(CameraNode)
