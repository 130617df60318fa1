import functools
import hashlib
import http.server
import io
import tempfile
import threading
import time
import zipfile

import pytest
from PIL import Image
from streamlit.testing.v1 import AppTest

import mapmaker
from mapmaker import settings
from mapmaker.atlas import open_automatic
from mapmaker.errors import SourceError
from mapmaker.sources import examples
from mapmaker.ui import data_uploads, state
from mapmaker.ui.data_uploads import Upload
from mapmaker.ui.text import plain
from support.browser import choose, chromium, expect, new_page, serve, settle
from support.tables import as_text, saved


def uploaded(name, content=b"x"):
    file = io.BytesIO(content)
    file.name, file.size = name, len(content)
    return file


def jpeg(colour):
    stream = io.BytesIO()
    Image.new("RGB", (16, 16), colour).save(stream, "JPEG")
    return stream.getvalue()


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return stream.getvalue()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def test_uploaded_names_stay_inside_the_scratch_folder(scratch):
    upload = Upload([uploaded(name) for name in ("../../a.jpg", "C:\\x\\a.jpg", "..", "é" * 300 + ".jpg")])
    assert len(set(upload.paths)) == 4
    assert all(path.resolve().is_relative_to(upload.folder) and path.is_file() for path in upload.paths)
    del upload
    assert not list(scratch.iterdir())


def test_too_many_files_are_refused(scratch):
    with pytest.raises(SourceError, match="5,000 files"):
        Upload([uploaded("a.jpg")] * (data_uploads.MAX_FILES + 1))


@pytest.mark.parametrize(
    ("files", "photos"),
    [
        ({"a.jpg": jpeg("red"), "b.jpg": jpeg("blue")}, 2),
        ({"photos.zip": zipped(a_jpg=jpeg("red"))}, 1),
        ({"table.zip": zipped(t_csv=as_text())}, 3),
        ({"a[1].csv": as_text().encode(), "b.csv": as_text().encode()}, 6),
    ],
)
def test_each_kind_of_upload_opens_and_leaves_nothing_in_the_users_folder(
    scratch, monkeypatch, tmp_path, files, photos
):
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    upload = Upload([uploaded(*file) for file in files.items()])
    assert mapmaker.load(*upload.sources, trusted=False).summary.photos == photos
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file()]


@pytest.fixture
def example(tmp_path, monkeypatch):
    """The first example, served from this machine."""
    content = saved(tmp_path, as_text()).read_bytes()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/photos.csv"
        monkeypatch.setenv("MAPMAKER_ALLOW_PRIVATE", "1")
        monkeypatch.setattr(
            examples, "EXAMPLES", (examples.Example("Three", "", url, hashlib.sha256(content).hexdigest()),)
        )
        yield tmp_path / "photos.csv"
        server.shutdown()


def data_page(monkeypatch, *, local):
    monkeypatch.setattr(state, "is_local", lambda: local)
    monkeypatch.setattr(state, "go_to", lambda page: None)
    app = AppTest.from_file(str(settings.bundled("pages", "data.py")), default_timeout=120)
    monkeypatch.setattr("streamlit.delta_generator.DeltaGenerator.page_link", lambda *given, **named: None)
    monkeypatch.setattr("streamlit.page_link", lambda *given, **named: None)
    app.session_state["atlas"] = mapmaker.sample(400)
    return app.run()


@pytest.mark.parametrize("local", [True, False])
def test_one_click_opens_an_example_which_is_downloaded_once(example, monkeypatch, local):
    for _ in range(2):
        app = data_page(monkeypatch, local=local).button(key="example-0").click().run()
        assert not app.exception
        assert app.session_state["atlas"].summary.title == "Three"
        example.unlink(missing_ok=True)


def test_an_example_that_has_changed_is_refused(example, monkeypatch):
    example.write_text("lat,lon\n1,2\n")
    app = data_page(monkeypatch, local=False).button(key="example-0").click().run()
    assert "checksum" in app.warning[0].value
    assert app.session_state["atlas"].summary.simulated


def test_two_libraries_of_one_name_are_told_apart_and_read_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    for owner in ("ana", "ben"):
        (library := tmp_path / owner / "Pictures").mkdir(parents=True)
        (library / "a.jpg").write_bytes(jpeg("red"))
        stored = open_automatic(library)
    (library / "b.jpg").write_bytes(jpeg("blue"))
    app = data_page(monkeypatch, local=True)
    assert sum(plain(library) in text.value for text in app.markdown) == 1
    app.button(key=f"recent-{stored.folder.name}").click().run().run().button(key="read-again").click().run()
    assert app.session_state["atlas"].summary.photos == 2


def arrive(browser, server, **options):
    page = new_page(browser, **options)
    page.goto(server.url + "/data")
    settle(page)
    return page


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


@pytest.mark.browser
def test_the_data_page(tmp_path, scratch):
    own, other = saved(tmp_path, as_text(), "served.csv"), saved(tmp_path, as_text(), "other.csv")
    odd = f"north,east,<b>who</b>,image\n51.05,13.74,ana,{own}\n51.06,13.75,ben,b.jpg\n".encode()
    env = {
        "TMPDIR": str(scratch),
        "MAPMAKER_HOME": str(tmp_path / "home"),
        "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "2",
    }
    with serve(own, env=env) as server, chromium() as browser:
        owner = arrive(browser, server)
        guest = arrive(browser, server, extra_http_headers={"X-Forwarded-For": "203.0.113.9"})
        expect(owner.get_by_text("Read 3 photos from served.csv")).to_be_visible()
        for local_only in ("Folder, file or URL", "Fetch a town", "Recent atlases", "Correct the columns"):
            expect(owner.get_by_text(local_only)).to_be_visible()
            expect(guest.get_by_text(local_only)).to_have_count(0)

        # The guest's table is not understood until they choose its columns, and its local images are dropped.
        upload(guest, "odd.csv", odd.replace(b"image", b"lat"))
        expect(guest.get_by_text("Say here which column is which")).to_be_visible()
        assert str(scratch) not in guest.inner_text("body")
        upload(guest, "odd.csv", odd)
        expect(guest.get_by_text("2 images with a path on this computer")).to_be_visible()
        settle(guest)
        guest.get_by_text("Correct the columns").click()
        for label, column in {"Latitude": "north", "Longitude": "east", "Photographer": "<b>who</b>"}.items():
            choose(guest, label, column)
        guest.get_by_role("button", name="Read again").click()
        expect(guest.locator(".import-report")).to_contain_text("Photographer<b>who</b>ana")
        expect(guest.locator(".figures")).to_contain_text("2with a position")
        assert len(list(scratch.glob("mapmaker-upload-*"))) == 1

        owner.get_by_role("tab", name="Folder, file or URL").click()
        owner.get_by_placeholder("~/Pictures").fill(f'"{other}"')
        owner.get_by_placeholder("~/Pictures").press("Enter")
        expect(owner.get_by_text("Read 3 photos from other.csv")).to_be_visible()
        settle(owner)
        assert "odd.csv" not in owner.inner_text("body")
        owner.locator('[class*="st-key-recent-served"] button').click()
        expect(owner.locator(".collection")).to_contain_text("served.csv")
        assert not owner.errors + guest.errors + owner.outside + guest.outside

        guest.context.close()
        deadline = time.monotonic() + 60
        while list(scratch.glob("mapmaker-upload-*")) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert not list(scratch.glob("mapmaker-upload-*"))
