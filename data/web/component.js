// The app's side of the map: tells Python what is in view, and keeps the view in the address.

const [FIRST_PAUSE_MS, LAST_PAUSE_MS] = [800, 4000]; // between asking for the pictures that are still being chosen

function viewInAddress() {
  const [, zoom, lat, lon, camera] = location.hash.match(/^#map=([\d.]+)\/(-?[\d.]+)\/(-?[\d.]+)\/(\w+)$/) ?? [];
  return camera && [zoom, lat, lon].every(isFinite) ? { camera, zoom: +zoom, lat: +lat, lon: +lon } : null;
}

function mount(parent, options) {
  const root = element("div", "mm-map", parent);
  const map = L.map(root, { ...options, zoomControl: false }).setView([0, 0], 1);
  const self = { root, moved: viewInAddress() };
  const chart = createMap(map, (id) => self.component.setTriggerValue("picked", id));
  let reported, reporting, polling, pause, home;

  function report() {
    if (!root.clientWidth || !root.clientHeight) return;
    const { x: width, y: height } = map.getSize();
    const dark = getComputedStyle(root).colorScheme === "dark";
    const screen = { width, height, dark, sharpness: devicePixelRatio, moved: self.moved };
    if (JSON.stringify(screen) !== reported) self.component.setStateValue("screen", screen);
    reported = JSON.stringify(screen);
  }
  const reportSoon = () => (clearTimeout(reporting), (reporting = setTimeout(report, 120)));

  function writeAddress() {
    const { zoom, lat, lon, camera } = self.moved ?? {};
    const hash = camera ? `#map=${zoom.toFixed(2)}/${lat.toFixed(5)}/${lon.toFixed(5)}/${camera}` : "";
    if (hash !== location.hash && (hash || viewInAddress())) {
      history.replaceState(history.state, "", location.pathname + location.search + hash);
    }
  }

  map.on("moveend", () => {
    if (!home) return;
    const [{ lat, lng: lon }, zoom] = [map.getCenter(), map.getZoom()];
    const atHome = Math.abs(zoom - home.zoom) < 0.01 && map.project(home.centre).distanceTo(map.project([lat, lon])) < 3;
    self.moved = atHome ? null : { camera: home.camera, zoom, lat, lon };
    writeAddress();
    reportSoon();
  });
  const resizing = new ResizeObserver(() => {
    map.invalidateSize();
    reported ? reportSoon() : report();
  });
  resizing.observe(root);
  const watching = setInterval(() => reported && !map.dragging.moving() && report(), 700); // no event tells of a new theme

  function poll() {
    self.component.setTriggerValue("poll", Date.now());
    polling = setTimeout(poll, LAST_PAUSE_MS); // an answer that equals the last one is not drawn
  }

  self.draw = (drawing) => {
    clearTimeout(polling);
    if (!drawing || !root.isConnected) return;
    const entered = home?.camera !== drawing.camera;
    if (entered) self.moved = [viewInAddress(), self.moved].find((view) => view?.camera === drawing.camera) ?? null;
    const reframed = entered || (!self.moved && JSON.stringify(home.bounds) !== JSON.stringify(drawing.home.bounds));
    home = { ...drawing.home, camera: drawing.camera };
    chart.draw(drawing, () => {
      if (!reframed) return;
      if (self.moved) map.setView([self.moved.lat, self.moved.lon], self.moved.zoom, { animate: false });
      else chart.goHome();
    });
    writeAddress();
    pause = entered || !drawing.status ? FIRST_PAUSE_MS : Math.min(pause * 1.25, LAST_PAUSE_MS);
    if (drawing.status) polling = setTimeout(poll, pause);
  };
  self.remove = () => {
    [reporting, polling, watching].forEach(clearTimeout);
    resizing.disconnect();
    map.remove();
    root.remove();
    delete parent.mapmaker;
  };
  return self;
}

export default function (component) {
  const self = (component.parentElement.mapmaker ??= mount(component.parentElement, component.data.options));
  self.component = component;
  self.root.style.height = component.data.height;
  fontLoaded.then(() => self.draw(component.data.drawing));
  return self.remove;
}
