import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from mapmaker import settings
from mapmaker.errors import NetworkError
from mapmaker.vision import embedding, features
from support.scenes import require_model, wall


def resized_bicubically(size, to):
    """The matrix of PyTorch's bicubic interpolation along one axis."""
    matrix = np.zeros((to, size))
    for out in range(to):
        at = (out + 0.5) * size / to - 0.5
        for source in range(int(at) - 1, int(at) + 3):
            x = abs(at - source)
            weight = 1.25 * x**3 - 2.25 * x**2 + 1 if x <= 1 else -0.75 * (x**3 - 5 * x**2 + 8 * x - 4)
            matrix[out, np.clip(source, 0, size - 1)] += weight
    return matrix.astype(np.float32)


def plain_dinov2(pixels):
    """The published network, step by step."""
    w = load_file(embedding._weights_file())

    def linear(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * w[f"{name}.weight"] + w[f"{name}.bias"]

    x = np.float32((pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).reshape(16, 14, 16, 14, 3)
    patch = "embeddings.patch_embeddings.projection"
    x = np.einsum("aybxc,dcyx->abd", x, w[f"{patch}.weight"], optimize=True) + w[f"{patch}.bias"]
    positions, shrink = w["embeddings.position_embeddings"][0], resized_bicubically(37, 16)
    x += np.einsum("ay,bx,yxd->abd", shrink, shrink, positions[1:].reshape(37, 37, -1), optimize=True)
    x = np.r_[w["embeddings.cls_token"][0] + positions[0], x.reshape(256, -1)]
    for at in (f"encoder.layer.{layer}" for layer in range(12)):
        q, k, v = (
            linear(norm(x, f"{at}.norm1"), f"{at}.attention.attention.{part}").reshape(-1, 6, 64).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attended = (softmax(q @ k.swapaxes(1, 2) / 8, -1) @ v).swapaxes(0, 1).reshape(-1, 384)
        x = x + linear(attended, f"{at}.attention.output.dense") * w[f"{at}.layer_scale1.lambda1"]
        hidden = linear(norm(x, f"{at}.norm2"), f"{at}.mlp.fc1")
        x = x + linear(hidden * (1 + erf(hidden / 2**0.5)) / 2, f"{at}.mlp.fc2") * w[f"{at}.layer_scale2.lambda1"]
    vector = norm(x, "layernorm")[0]
    return vector / np.linalg.norm(vector)


def test_the_graph_computes_the_published_network_and_gives_way_to_float32(monkeypatch):
    require_model()
    expected = plain_dinov2(embedding.crop(wall(0)))
    assert embedding.embed(wall(0)) @ expected > 0.97  # int8 is a little further off here than on photos

    monkeypatch.setattr(embedding, "LEAST_COSINE", 1.1)
    monkeypatch.setattr(embedding, "_session", lambda found=embedding._session.__wrapped__(): found)  # noqa: B008
    assert embedding.precision() == "float32"
    assert embedding.embed(wall(0)) @ expected > 0.9999


def test_offline_without_the_model_nothing_is_requested(monkeypatch):
    monkeypatch.setattr(settings, "offline", lambda: True)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_: pytest.fail("asked the hub"))
    assert not embedding.available()
    with pytest.raises(NetworkError, match="not on this machine"):
        features.extract_one(features.EMBEDDING, [b"image"])
