"""DINOv2-small in transformers on PyTorch, in float32: `python embedding_peer.py OUTPUT.npz THREADS FILE...`."""

import sys
import time

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

MODEL = "facebook/dinov2-small"
MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])


def prepared(file: str) -> np.ndarray:
    """The steps of the model's preprocessor_config.json; its own processor would need torchvision."""
    image = Image.open(file).convert("RGB")
    width, height = (int(256 * side / min(image.size)) for side in image.size)
    left, top = (width - 224) // 2, (height - 224) // 2
    image = image.resize((width, height), Image.Resampling.BICUBIC).crop((left, top, left + 224, top + 224))
    return ((np.asarray(image, np.float32) / 255 - MEAN) / DEVIATION).transpose(2, 0, 1)


def embed(model: torch.nn.Module, files: list[str], batch: int) -> np.ndarray:
    batches = (np.stack([prepared(file) for file in files[n : n + batch]]) for n in range(0, len(files), batch))
    with torch.inference_mode():
        return np.concatenate([model(torch.from_numpy(pixels)).pooler_output.numpy() for pixels in batches])


if __name__ == "__main__":
    output, threads, *files = sys.argv[1:]
    torch.set_num_threads(int(threads))
    model, took = AutoModel.from_pretrained(MODEL, dtype=torch.float32).eval(), []
    embed(model, files[:2], 1)
    for batch in (1, 8):
        start = time.perf_counter(), time.process_time()
        vectors = embed(model, files, batch)
        took.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    np.savez(output, vectors=vectors, seconds=np.min(took, axis=0))
