import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from adscope.core.models.corpus import unit
from adscope.sources.encoder import Encoder, EncoderError
from tests.encoders import make_encoder


def python(code, environment):
    """The hub's client reads its variables once, so changing them takes a new process."""
    command = [sys.executable, "-c", f"from adscope.sources.encoder import Encoder\n{code}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_each_text_gets_its_own_vector_whatever_comes_with_it(encoder):
    texts = ["oak desk for sale", "jobs", "", "careers", "x " * 900, "机", *["pine bed"] * 70]
    vectors = encoder.encode(texts)
    assert vectors.dtype == np.int8
    assert (vectors == np.array([encoder.encode([text])[0] for text in texts])).all()
    assert unit(vectors[1]) @ unit(vectors[3]) > 0.8 > unit(vectors[1]) @ unit(vectors[0])


def test_a_folder_is_an_encoder(tmp_path):
    assert Encoder(str(make_encoder(tmp_path, 7))).encode(["desk"]).shape == (1, 7)


def test_what_is_no_encoder_is_refused_with_the_cause(tmp_path):
    with pytest.raises(EncoderError, match="no such folder"):
        Encoder(str(tmp_path / "missing"))
    with pytest.raises(EncoderError, match=r"needs tokenizer\.json"):
        Encoder(str(tmp_path))
    (make_encoder(tmp_path) / "onnx" / "model.onnx").write_text("half a download")
    with pytest.raises(EncoderError, match="not available"):
        Encoder(str(tmp_path))
    with pytest.raises(EncoderError, match="not been downloaded"):
        Encoder("nobody/nothing", download=False)


def test_an_unreachable_hub_fails_without_retrying(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "NO_PROXY": "*"}
        result = python("Encoder('some/name')", os.environ | hub | {"HF_HUB_OFFLINE": "0"})
    assert "“some/name” is not available" in result.stderr
    assert "Retry" not in result.stderr


@pytest.mark.skipif("TEST_REAL_ENCODER" not in os.environ, reason="it downloads 24 MB")
def test_the_real_encoder_knows_synonyms(real_environment):
    code = """
from adscope.core.models.corpus import unit
from adscope.core.settings import Settings
sofa, couch, jobs = unit(Encoder(Settings.encoder).encode(["cheap sofa", "budget couch", "jobs"]))
print(len(sofa), sofa @ couch, sofa @ jobs)
"""
    result = python(code, real_environment)
    assert result.returncode == 0, result.stderr
    size, alike, unlike = map(float, result.stdout.split())
    assert size == 384
    assert alike > 0.6 > 0.3 > unlike
