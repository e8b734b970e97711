"""The one place that imports onnxruntime."""

import os
from pathlib import Path
from typing import Any

from rmdd_common.errors import InputError, require_file


def load_onnx(path: Path) -> Any:
    """An inference session on one thread: idle pools would spin on the Pi's few cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; otherwise it opens connections
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(
            str(require_file(path)), options, providers=["CPUExecutionProvider"]
        )
    except InputError:
        raise
    except Exception as error:  # its errors share no base class but Exception
        cause = str(error).splitlines()[0].rpartition(" : ")[2]
        raise InputError(f"{path}: not a usable ONNX model ({cause}); export it again") from None
