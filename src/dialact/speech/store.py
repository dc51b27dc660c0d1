"""The folder of speech models. Each is fetched and prepared once; after that the network is never used."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path
from shutil import copyfile

from dialact.atomic import replacing
from dialact.errors import ModelError, needs_extra
from dialact.hub import fetch

SEGMENTATION = "onnx-community/pyannote-segmentation-3.0"


def default_folder() -> Path:
    if chosen := os.environ.get("DIALACT_SPEECH_MODELS"):
        return Path(chosen).expanduser()
    from huggingface_hub.constants import HF_HOME

    return Path(HF_HOME, "assets", "dialact")


def whisper(name: str, folder: Path) -> Path:
    """A CTranslate2 model for a size ("small"), a Hugging Face repository, or a folder in either format."""
    local = Path(name).expanduser()
    if (local / "model.bin").is_file():
        if not (local / "tokenizer.json").is_file():
            raise ModelError(f"{name}: the recognizer's folder has no tokenizer.json")
        return local
    repository = name if "/" in name else f"openai/whisper-{name}"
    if (weights := local / "model.safetensors").is_file():
        stamp = f"{weights.resolve()} {weights.stat().st_mtime_ns}"
        key = f"local--{zlib.crc32(stamp.encode()):08x}"
    elif local.is_absolute() or name.startswith(".") or ("/" in name and local.exists()):
        raise ModelError(f"{name}: not a Whisper folder: it needs model.safetensors or model.bin")
    else:
        key = repository.replace("/", "--")

    def build(draft: Path) -> None:
        with needs_extra("speech", "Preparing a recognizer"):
            from safetensors import SafetensorError

            from dialact.speech.convert import FILES, convert_whisper

        source = local if weights.is_file() else fetch(repository, FILES)
        try:
            convert_whisper(source, draft)
        except (KeyError, TypeError, ValueError, FileNotFoundError, SafetensorError) as error:
            raise ModelError(f"{name}: not a whole Whisper model ({error})") from error

    return _prepared(folder / key, build)


def segmentation(folder: Path) -> Path:
    return _hub_file(SEGMENTATION, "onnx/model.onnx", folder)


def voices(name: str, folder: Path) -> Path:
    """A speaker embedding model, from its path or from "owner/repository/file.onnx"."""
    if (local := Path(name).expanduser()).is_file():
        return local
    if local.is_absolute() or name.startswith(".") or name.count("/") < 2:
        raise ModelError(f"{name}: no such file; give an ONNX file, or owner/repository/file.onnx")
    owner, repository, file = name.split("/", 2)
    return _hub_file(f"{owner}/{repository}", file, folder)


def _hub_file(repository: str, file: str, folder: Path) -> Path:
    return _prepared(
        folder / f"{repository}/{file}".replace("/", "--"),
        lambda draft: copyfile(fetch(repository, [file]) / file, draft),
    )


def _prepared(path: Path, build: Callable[[Path], object]) -> Path:
    if not path.exists():
        with replacing(path) as draft:
            build(draft)
    return path
