"""Opening the ONNX models that listen to sound, once each."""

from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime

from dialact.errors import ModelError


@cache
def session(model: Path) -> Any:
    options = onnxruntime.SessionOptions()
    # Spinning threads would take the cores from the recognizer.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise ModelError(f"{model}: not an ONNX model, or a damaged one") from error
