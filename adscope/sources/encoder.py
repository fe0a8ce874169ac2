"""The sentence encoder: an ONNX model and its tokenizer, from a folder or the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from adscope.core.errors import AdScopeError

_TOKENIZER = "tokenizer.json"
# The first of these that exists is used.
_MODELS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 128
_BATCH = 64


class EncoderError(AdScopeError):
    def __init__(self, name: str, cause: Exception | str) -> None:
        reason = str(cause).strip().partition("\n")[0][:200].rstrip(".") or type(cause).__name__
        super().__init__(f"The text encoder “{name}” is not available ({reason}).")


class Encoder:
    def __init__(self, name: str, *, download: bool = True) -> None:
        """`name` is a folder or a hub name. A download shows its progress on standard error."""
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        try:
            tokenizer, model = _files(name, download)
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            options = onnxruntime.SessionOptions()
            # The arena never gives memory back, and spinning threads take time from clicks.
            options.enable_cpu_mem_arena = False
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            options.log_severity_level = 4
            self._session = onnxruntime.InferenceSession(
                str(model), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # The three libraries' errors share no narrower class.
            raise EncoderError(name, error) from error
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.no_padding()

    def encode(self, texts: Sequence[str]) -> NDArray[np.int8]:
        """One row per text, a byte a dimension: only a vector's direction is kept."""
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        # Texts of one length need no padding, whose token differs from model to model.
        lengths = np.array([len(ids) for ids in tokens])
        groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
        batches = [rows[at : at + _BATCH] for rows in groups for at in range(0, len(rows), _BATCH)]
        found = np.concatenate([self._run([tokens[row] or [0] for row in b]) for b in batches])
        found *= 127 / np.maximum(np.abs(found).max(axis=1, keepdims=True), 1e-12)
        return np.asarray(found.round().astype(np.int8)[np.argsort(np.concatenate(batches))])

    def _run(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        ids = np.array(tokens, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        try:
            wanted = {each.name: inputs[each.name] for each in self._session.get_inputs()}
            output = self._session.run(None, wanted)[0]
        except Exception as error:
            raise EncoderError(self.name, f"it is no sentence encoder: {error}") from error
        return np.asarray(output.mean(axis=1) if output.ndim == 3 else output, dtype=np.float32)


def _files(name: str, download: bool) -> tuple[Path, Path]:
    folder = Path(name).expanduser()
    if folder.is_dir():
        model = next((folder / file for file in _MODELS if (folder / file).is_file()), None)
        if model and (folder / _TOKENIZER).is_file():
            return folder / _TOKENIZER, model
        raise FileNotFoundError(f"the folder needs {_TOKENIZER} and onnx/model.onnx")
    if folder.is_absolute() or name.startswith("."):
        raise FileNotFoundError("there is no such folder")
    # A copy at hand is never refreshed: new vectors must match the stored ones.
    if files := _from_hub(name, download=False):
        return files
    if not download:
        raise FileNotFoundError("it has not been downloaded")
    if files := _from_hub(name, download=True):
        return files
    raise FileNotFoundError("the hub gave no ONNX build of it")


def _from_hub(name: str, *, download: bool) -> tuple[Path, Path] | None:
    from huggingface_hub import (
        get_hf_file_metadata,
        hf_hub_download,
        hf_hub_url,
        try_to_load_from_cache,
    )
    from huggingface_hub.errors import EntryNotFoundError

    def fetch(file: str) -> Path | None:
        if not download:  # Even for local files only, `hf_hub_download` may call the hub.
            cached = try_to_load_from_cache(name, file)
            return Path(cached) if isinstance(cached, str) else None
        try:
            return Path(hf_hub_download(name, file))
        except EntryNotFoundError:
            return None

    if download:
        # This fails at once without a connection, where a download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(name, _TOKENIZER))
    tokenizer = fetch(_TOKENIZER)
    model = tokenizer and next(filter(None, map(fetch, _MODELS)), None)
    return (tokenizer, model) if tokenizer and model else None
