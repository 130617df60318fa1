"""Opening sources for one visitor, and remembering how, so that the choice of columns can be corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mapmaker.errors import MapmakerError, SourceError
from mapmaker.ui import state
from mapmaker.ui.data_uploads import Upload

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

    from mapmaker.atlas import Atlas
    from mapmaker.sources.examples import Example

_OPENED, _FAILED = "data_opened", "data_failed"


@dataclass(frozen=True)
class Request:
    """What to read: an upload, or paths and URLs that a local visitor gave."""

    upload: Upload | None = None
    addresses: Sequence[str] = ()
    within: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    votes: str = "auto"
    crowd: bool = False

    def with_columns(self, changes: Mapping[str, str | None]) -> "Request":
        """None gives a choice back to the reader."""
        columns = {**self.columns, **changes}
        return replace(self, columns={role: name for role, name in columns.items() if name is not None})


@dataclass(frozen=True)
class Failure:
    request: Request
    message: str
    available: Sequence[str]  # the table's columns, where choosing among them may help


def open_upload(files: Sequence["UploadedFile"]) -> None:
    upload = Upload(files)
    if runtime.exists() and (context := get_script_run_ctx()):
        server, visitor = runtime.get_instance(), context.session_id
        for file in files:  # or Streamlit keeps a copy in memory until the visitor leaves
            context.uploaded_file_mgr.remove_file(visitor, file.file_id)  # type: ignore[attr-defined]
        upload.remove_after(lambda: server.is_active_session(visitor), st.get_option("server.disconnectedSessionTTL"))
    open_request(Request(upload))


def open_request(request: Request) -> None:
    """Make the result the visitor's atlas. A failure leaves the present one open, and is kept for the page to show."""
    try:
        atlas = _read(request)
    except MapmakerError as error:
        message = request.upload.without_folder(str(error)) if request.upload else str(error)
        _remember(_FAILED, Failure(request, message, getattr(error, "available", ())))
    else:
        use(atlas, request)
    st.rerun()


def _read(request: Request) -> "Atlas":
    from mapmaker.atlas import load, open_automatic

    if upload := request.upload:
        atlas = load(*upload.sources, columns=request.columns, trusted=False, title=upload.title)
    elif state.is_local():
        atlas = open_automatic(
            *request.addresses, within=request.within, columns=request.columns, votes=request.votes, crowd=request.crowd
        )
    else:
        raise SourceError("Paths can be opened only on the machine that runs Mapmaker.")
    if not atlas.summary.photos:
        raise SourceError(" ".join(line for report in atlas.reports for line in report.lines()))
    return atlas


def open_example(example: "Example") -> None:
    from mapmaker.atlas import build, loading
    from mapmaker.sources.examples import read_example

    if state.is_local() and (folder := loading.automatic_folder([example.url])):
        use(build(read_example(example), output=folder, title=example.title))
    else:
        use(_shared_example(example).private_copy())
    state.go_to("home")


@lru_cache(maxsize=4)
def _shared_example(example: "Example") -> "Atlas":
    from mapmaker.atlas import Atlas
    from mapmaker.sources.examples import read_example

    return Atlas(read_example(example), title=example.title)


def use(atlas: "Atlas", request: Request | None = None) -> None:
    state.use_atlas(atlas)
    _remember(_OPENED, (atlas.collection.key, request or Request()))
    _remember(_FAILED, None)


def failure() -> Failure | None:
    return st.session_state.get(_FAILED)


def request_of(atlas: "Atlas") -> Request | None:
    """How this visitor can read the atlas's sources again, if they can."""
    key, request = st.session_state.get(_OPENED, (None, None))
    if key == atlas.collection.key and (request.upload or request.addresses):
        return request
    if not state.is_local() or atlas.folder is None:
        return None
    from mapmaker.atlas.loading import automatic_folder
    from mapmaker.store.folder import AtlasFolder

    manifest = AtlasFolder(atlas.folder).manifest
    addresses, parameters = list(manifest.get("sources", ())), manifest.get("parameters", {})
    # Only the user's own automatic atlases: someone else's could name any file on this machine.
    if not addresses or parameters.get("within") or automatic_folder(addresses) != atlas.folder:
        return None
    options = {name: manifest[name] for name in ("votes", "crowd") if name in manifest}
    return Request(addresses=addresses, columns=parameters.get("columns", {}), **options)


def _remember(key: str, value: object) -> None:
    """Store it, and remove the files of an upload that nothing refers to any more."""
    before = _uploads()
    st.session_state[key] = value
    if value is None:
        del st.session_state[key]
    for upload in before - _uploads():
        upload.remove()


def _uploads() -> set[Upload]:
    opened, failed = st.session_state.get(_OPENED), failure()
    requests = ([opened[1]] if opened else []) + ([failed.request] if failed else [])
    return {request.upload for request in requests if request.upload}
