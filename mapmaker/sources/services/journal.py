"""The answers that a fetch has had. A fetch is a pure function of them, so running it again resumes it."""

import gzip
import hashlib
import json
import shutil
import time
import zlib
from collections.abc import Callable
from typing import Any

from mapmaker import settings
from mapmaker.store.files import replacing, trim_cache

VERSION = 1
KEEP_FINISHED_S, KEEP_UNFINISHED_S = 86400, 30 * 86400


class Journal:
    def __init__(self, *subject: object) -> None:
        self._folder = settings.cache_home() / "fetches" / _digest([VERSION, *subject])
        self._finished = self._folder / "finished"
        if self._folder.is_dir():
            age_s = time.time() - self._folder.stat().st_mtime  # since the last new answer
            if age_s > (KEEP_FINISHED_S if self._finished.exists() else KEEP_UNFINISHED_S):
                self.discard()

    def answer(self, question: object, ask: Callable[[], Any]) -> Any:
        """What `ask` returned the last time that this question was put, or else what it returns now."""
        path = self._folder / f"{_digest(question)}.json.gz"
        try:
            return json.loads(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            answer = ask()
        with replacing(path, durable=False) as scratch:
            scratch.write_bytes(gzip.compress(json.dumps(answer).encode(), compresslevel=1))
            self._finished.unlink(missing_ok=True)
        return answer

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def finish(self) -> None:
        if not self._finished.exists():
            with replacing(self._finished, durable=False) as scratch:
                scratch.touch()
            trim_cache()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
