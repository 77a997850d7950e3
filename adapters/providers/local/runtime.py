"""Fetches pinned model files and opens them."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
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

    def tokenizer(self) -> Any:
        """One that neither pads nor cuts."""
        tokenizer = Tokenizer.from_file(str(self.file("tokenizer.json")))
        tokenizer.padding = None
        tokenizer.truncation = None
        return tokenizer.compile()


def open_session(model: bytes | Path) -> Any:
    options = onnxruntime.SessionOptions()
    # Summaries are judged side by side, a core each, which wastes less than splitting one over the cores.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
