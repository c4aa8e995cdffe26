"""The sentence encoder, which tells how alike two texts are in meaning. Its libraries load on first use."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from extraction.arrays import Floats

SETTING = "WEBEXTRACT_ENCODER"
"""The environment variable that names a folder with the model's files, or says `off`."""
DIMENSIONS = 384

_REPOSITORY, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MAX_TOKENS = 32
"""The start of a value shows its kind."""
_BATCH = 64


class EncoderError(Exception):
    """The encoder cannot be had. The message gives the cause."""


class Encoder:
    """For one run: it remembers each text's vector."""

    def __init__(self, report: Callable[[str], None] = lambda line: None) -> None:
        self._tokenizer, self._session = _load(_files(report))
        self._vectors: dict[str, np.ndarray] = {"": np.zeros(DIMENSIONS, np.float32)}

    def vectors(self, texts: Iterable[str]) -> Floats:
        """Of length 1, or 0 for an empty text."""
        texts = [text[: 8 * _MAX_TOKENS] for text in texts]
        new = sorted(set(texts) - self._vectors.keys())
        coded = [(self._tokenizer.encode(text, padding=None).ids[:_MAX_TOKENS], text) for text in new]
        # Texts of one length need no padding.
        for _, group in groupby(sorted(coded, key=lambda each: len(each[0])), lambda each: len(each[0])):
            own = list(group)
            for start in range(0, len(own), _BATCH):
                tokens, names = zip(*own[start : start + _BATCH], strict=True)
                self._vectors.update(zip(names, self._encode(np.array(tokens, np.int64)), strict=True))
        return np.array([self._vectors[text] for text in texts]).reshape(-1, DIMENSIONS)

    def _encode(self, tokens: np.ndarray) -> Floats:
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": 0 * tokens}
        pooled = self._session.run(None, given)[0].mean(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True))


def _files(report: Callable[[str], None]) -> tuple[Path, ...]:
    setting = os.environ.get(SETTING, "")
    if setting.lower() == "off":
        raise EncoderError(f"{SETTING} is off")
    if setting:
        return tuple(Path(setting, name) for name in _FILES)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = []
    for name in _FILES:
        path = try_to_load_from_cache(_REPOSITORY, name, revision=_REVISION)
        if not isinstance(path, str):
            report(f"Downloading the sentence encoder (24 MB, once): {name}")
            try:
                path = hf_hub_download(_REPOSITORY, name, revision=_REVISION)
            except Exception as error:  # the client's errors share no narrower base
                raise EncoderError("it could not be downloaded from Hugging Face") from error
        paths.append(Path(path))
    return tuple(paths)


@cache
def _load(paths: tuple[Path, ...]) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    # Runs go side by side in processes of their own.
    options.intra_op_num_threads = 1
    try:
        return Tokenizer.from_file(str(paths[0])).compile(), onnxruntime.InferenceSession(paths[1], options)
    except Exception as error:  # as above
        raise EncoderError(f"“{paths[0].parent}” doesn't hold a readable {' and '.join(_FILES)}") from error
