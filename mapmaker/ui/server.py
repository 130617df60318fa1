"""Starts Streamlit in this process, so that every visitor shares the atlas that is already open."""

import socket
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress

from streamlit import net_util
from streamlit.web import cli

from mapmaker import settings
from mapmaker.atlas import Atlas
from mapmaker.atlas.mapping.live import Extras, frame
from mapmaker.atlas.mapping.scene import Scene
from mapmaker.errors import MapmakerError, OptionError
from mapmaker.geo import CITY_M, LANDMARK_M
from mapmaker.maps.theme import LIGHT
from mapmaker.ui import hosting

LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)


def usable_port(address: str, wanted: int | None, *, public: bool) -> int:
    """The wanted port, or the first of the usual ones that nothing listens on."""
    if not public and address not in hosting.LOOPBACK_HOSTS:
        raise OptionError(f"Listening on {address} lets others see these photos: add --public if you mean to.")
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            with socket.create_server((address, port)):
                return port
        except OSError as error:
            reason = str(error.strerror).partition(" (")[0].lower()
    raise OptionError(f"Could not listen on {address}:{port} ({reason}): choose another with --port.")


def serve(
    atlas: Atlas | None, *, address: str, port: int, public: bool, browser: bool, announce: Callable[[str], object]
) -> None:
    """Serve `atlas`, or the sample, until interrupted. `announce` is given the URL once it answers."""
    hosting.host = hosting.Host(atlas, public=public)
    # Streamlit would ask an outside service for this machine's address, and has no option against it.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    options = [f"--server.address={address}", f"--server.port={port}", "--server.headless=true"]
    options += ["--logger.hideWelcomeMessage=true", "--logger.level=warning"]
    if public:
        options.append("--client.showErrorDetails=none")
    else:  # or any web page could read the atlas, by pointing a name of its own at this machine
        options += [f"--server.allowedHosts={name}" for name in hosting.LOOPBACK_HOSTS]
    threading.Thread(target=_greet, args=(address, port, browser, announce), daemon=True).start()
    cli.main(["run", str(settings.bundled("app.py")), *options], standalone_mode=False)


def _greet(address: str, port: int, browser: bool, announce: Callable[[str], object]) -> None:
    address = LOOPBACK if address == "0.0.0.0" else address
    while True:
        with suppress(OSError), socket.create_connection((address, port), timeout=1):
            break
        time.sleep(0.05)
    url = f"http://{address}:{port}"
    announce(url)
    if browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with suppress(MapmakerError):  # the first page meets the same error, and shows it
        _warm_up(hosting.host.atlas)


def _warm_up(atlas: Atlas) -> None:
    """Compile the kernels and find the first map's places while the browser loads, by drawing a small map."""
    city = atlas.only_city()
    scene = Scene(atlas, 200, 200, LANDMARK_M if city else CITY_M, city)
    frame(scene, scene.home, Extras(pictures=False), LIGHT, camera="", sharpness=1)
