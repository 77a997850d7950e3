"""Fetches pinned model files and opens them."""

import logging
import shutil
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sumgate.agents.errors import StopWork

Floats = NDArray[np.float32]
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Release:
    repository: str
    revision: str

    def file(self, name: str) -> Path:
        if isinstance(cached := try_to_load_from_cache(self.repository, name, revision=self.revision), str):
            return Path(cached)
        log.info("downloading %s of %s, once", name, self.repository)
        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:
            # The hub's client raises its HTTP library's errors as well as its own.
            raise StopWork(f"could not download {name} of {self.repository} from Hugging Face: {error}") from error

    def converted(self, name: str, convert: Callable[[Path], None]) -> Path:
        """A folder that `convert` has filled, kept beside the downloads for the next process."""
        try:
            folder = cached_assets_path("sumgate", self.repository, self.revision) / name
            # A worker's stages start together, and one conversion serves them all.
            with nullcontext() if folder.exists() else FileLock(f"{folder}.lock"):
                if not folder.exists():
                    log.info("converting %s, once", self.repository)
                    unfinished = folder.with_suffix(".unfinished")
                    shutil.rmtree(unfinished, ignore_errors=True)
                    unfinished.mkdir()
                    convert(unfinished)
                    unfinished.rename(folder)
        except (OSError, ValueError) as error:
            advice = "Set HF_ASSETS_CACHE to a folder with 500 MB free"
            raise StopWork(f"could not keep the converted {self.repository}: {error}. {advice}") from error
        return folder

    def tokenizer(self) -> Any:
        """One that neither pads nor cuts."""
        tokenizer = Tokenizer.from_file(str(self.file("tokenizer.json")))
        tokenizer.padding = None
        tokenizer.truncation = None
        return tokenizer.compile()


def open_session(model: Path) -> Any:
    options = onnxruntime.SessionOptions()
    # Summaries are judged side by side, a core each, which wastes less than splitting one over the cores.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        # ONNX Runtime's errors share no base of their own.
        raise StopWork(f"could not load {model}: {error}. Delete its folder, and it is made again") from error
