"""What one server process shares between its visitors: one atlas, and whether it is open to the public."""

import threading

from mapmaker.atlas import Atlas, sample

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


class Host:
    """Holds the served atlas. With none given, it is the sample, made when first asked for."""

    def __init__(self, atlas: Atlas | None = None, *, public: bool = False) -> None:
        self.public = public
        self._atlas = atlas
        self._lock = threading.Lock()

    @property
    def atlas(self) -> Atlas:
        with self._lock:
            if self._atlas is None:
                self._atlas = sample()
            return self._atlas


host = Host()  # replaced by `server.serve`; `streamlit run app.py` keeps this one
