// The map of the app and of the HTML export. It decides nothing: mapmaker/maps/web.py says what is drawn where.

const fontLoaded = new FontFace("Mapmaker Serif", `url(${FONT})`, { weight: "600" })
  .load()
  .then((face) => document.fonts.add(face));

const STREETS_FROM_ZOOM = 9.5;

function link(parent, text, href) {
  if (!/^https?:\/\//i.test(href ?? "")) return element("span", "", parent, text);
  return Object.assign(element("a", "", parent, text), { href, target: "_blank", rel: "noopener noreferrer" });
}

function control(map, position, node) {
  L.DomEvent.disableClickPropagation(node);
  L.DomEvent.disableScrollPropagation(node);
  Object.assign(L.control({ position }), { onAdd: () => node }).addTo(map);
  return node;
}

function graticule({ bounds: [[south, west], [north, east]], zoom }) {
  const step = zoom < 5.5 ? 30 : zoom < 7.5 ? 10 : zoom < 9 ? 5 : 1;
  const between = (low, high) => Array.from({ length: (high - low) / step + 2 }, (_, n) => (Math.floor(low / step) + n) * step);
  const parallels = between(south, north).filter((lat) => Math.abs(lat) < 85);
  return [...between(west, east).map((lon) => [[south, lon], [north, lon]]), ...parallels.map((lat) => [[lat, west], [lat, east]])];
}

function outlineLayers(map, sheet, theme, renderer) {
  const decode = (steps) => {
    const points = [];
    for (let i = 0, x = 0, y = 0; i < steps.length; i += 2) {
      points.push(map.unproject([(x += steps[i]), (y += steps[i + 1])], sheet.zoom));
    }
    return points;
  };
  const common = { renderer, interactive: false, smoothFactor: 0.4, fillOpacity: 1, color: theme.coast, weight: 0.7 };
  const land = sheet.land.map(decode);
  return [
    L.polyline(graticule(sheet), { ...common, weight: 0.5, opacity: 0.45 }),
    L.polygon(land, { ...common, fill: false, weight: 5, opacity: 0.16 }),
    L.polygon(land, { ...common, fillColor: theme.land }),
    L.polygon(sheet.lakes.map(decode), { ...common, fillColor: theme.sea, weight: 0.4 }),
    L.polyline(sheet.borders.map(decode), { ...common, color: theme.rule }),
  ];
}

// Leaflet rounds each point of a line to a whole pixel, which makes a curve wobble.
const SmoothLine = L.Polyline.extend({
  _projectLatlngs(points, rings, bounds) {
    rings.push(points.map((at) => this._map.project(at).subtract(this._map.getPixelOrigin())));
    rings.at(-1).forEach((point) => bounds.extend(point));
  },
});

function markLayers(map, { disc, steps, flows = [], trails, theme }) {
  const pen = { interactive: false, smoothFactor: 0, color: theme.mark };
  const layers = [];
  if (disc) {
    const fill = map.getZoom() < map.getBoundsZoom(L.latLng(disc.at).toBounds(3 * disc.radius)); // or it would tint the whole window
    layers.push(L.circle(disc.at, { ...pen, radius: disc.radius, className: "mm-disc", weight: 1.5, fill, fillOpacity: 0.05 }));
  }
  if (steps) {
    layers.push(L.circle(steps[0], { ...pen, radius: disc.radius, weight: 1, dashArray: "3 5", fill: false }));
    layers.push(new SmoothLine(steps, { ...pen, className: "mm-steps", weight: 2 }));
    for (const at of steps) {
      layers.push(L.circleMarker(at, { ...pen, radius: 3, weight: 1.5, fillColor: theme.paper, fillOpacity: 1 }));
    }
  }
  for (const [curve, weight] of flows) {
    const [from, tip] = [curve.at(-2), curve.at(-1)].map((at) => map.project(at));
    const length = map.project(curve[0]).distanceTo(tip);
    if (length < 14) continue;
    const along = tip.subtract(from).multiplyBy(Math.min(4 + 1.7 * weight, length / 2.5) / tip.distanceTo(from));
    const [base, across] = [tip.subtract(along), L.point(-along.y, along.x).multiplyBy(0.55)];
    const shaft = curve.filter((at) => map.project(at).distanceTo(tip) > base.distanceTo(tip));
    const head = [tip, base.add(across), base.subtract(across)].map((point) => map.unproject(point));
    const ink = { ...pen, color: trails ? theme.accent : theme.mark, opacity: 0.85, fillOpacity: 0.85 }; // unlike the backdrop
    layers.push(new SmoothLine([...shaft, map.unproject(base)], { ...ink, className: "mm-flow", weight, lineCap: "butt" }));
    layers.push(new SmoothLine([...head, head[0]], { ...ink, stroke: false, fill: true }));
  }
  return layers;
}

// Takes over a Leaflet map. `draw` may be called again and again; only what changed is replaced.
function createMap(map, onPick) {
  const root = map.getContainer();
  root.classList.add("mm-map");
  ["outlines", "streets", "density", "trails", "highlight"].forEach((name, order) => {
    map.createPane(name).style.zIndex = 210 + order;
  });
  const renderer = L.canvas({ pane: "outlines", padding: 0.2 });
  const showLabels = labelLayer(map, onPick);
  const credits = control(map, "bottomright", element("div", "mm-credits"));
  credits.onclick = () => credits.classList.toggle("mm-open");
  L.control.scale({ imperial: false, maxWidth: 120 }).addTo(map);
  const status = control(map, "bottomleft", element("div", "mm-status"));
  const buttons = L.control.zoom({ position: "topright" }).addTo(map).getContainer();
  const homeButton = Object.assign(element("a", "mm-home", buttons, "⌂"), { href: "#", role: "button", title: "Whole map" });
  homeButton.onclick = (event) => (event.preventDefault(), goHome());

  let drawing, marked = [];
  const slots = {};

  // Replaces what a slot shows when its key changes. An image stays until its successor has loaded.
  function fill(slot, key, build) {
    if (slots[slot]?.key === key) return;
    const [old, layer] = [slots[slot]?.layer, key ? build() : null];
    slots[slot] = { key, layer };
    if (layer instanceof L.ImageOverlay) layer.once("load error remove", () => old?.remove());
    else old?.remove();
    layer?.addTo(map);
  }

  function goHome() {
    const { centre, zoom, bounds, fit } = drawing.home;
    map.setView(centre, fit ? map.getBoundsZoom(bounds) : zoom, { animate: false });
    // In a wide window the places step aside from the title card.
    if (fit && map.getSize().x >= 1300) map.fitBounds(bounds, { paddingTopLeft: [200, 0], animate: false });
  }

  function refresh() {
    if (!drawing) return;
    const { theme, tiles, outlines } = drawing;
    const zoom = map.getZoom();
    const covers = (sheet) => zoom > sheet.zoom - 4.5 && L.latLngBounds(sheet.bounds).pad(0.01).contains(map.getBounds());
    const sheet = outlines.findLast(covers) ?? outlines[0];
    // Outlines too coarse for the zoom fade to plain land. The app is about to be sent finer ones.
    const [from, gone] = (drawing.live ? outlines.at(-1) : sheet).fade;
    const strength = Math.min(1, Math.max(0, (gone - zoom) / (gone - from)));
    const pole = Math.min(map.latLngToContainerPoint([-90, 0]).y - 1, 9999); // Antarctica goes on to the window's edge
    const sea = `color-mix(in srgb, ${theme.sea} ${strength * 100}%, ${theme.land})`;
    root.style.background = `linear-gradient(${sea} ${pole}px, ${theme.land} 0)`;
    map.getPane("outlines").style.opacity = strength;
    fill("outlines", strength && sheet.key + theme.name, () => L.layerGroup(outlineLayers(map, sheet, theme, renderer)));
    const streets = tiles && zoom >= STREETS_FROM_ZOOM;
    fill("streets", streets && tiles.url, () =>
      L.tileLayer(tiles.url, { pane: "streets", maxZoom: drawing.maxZoom, referrerPolicy: "origin", updateWhenIdle: true }),
    );
    const marks = JSON.stringify([drawing.disc, drawing.steps, drawing.flows, !drawing.trails, theme.name, zoom]);
    fill("marks", marks, () => L.layerGroup(markLayers(map, drawing)));
    showLabels(drawing, zoom, marked);
    credits.replaceChildren();
    if (streets) link(credits, tiles.credit, tiles.link);
    drawing.credits.forEach((line) => link(credits, line));
    root.dataset.zoom = zoom.toFixed(2);
  }
  map.on("moveend", refresh);
  map.on("zoomanim", (event) => drawing && event.zoom < map.getZoom() && showLabels(drawing, event.zoom, marked));
  map.on("zoom", () => drawing && showLabels(drawing, map.getZoom(), marked));

  function draw(next, aim) {
    drawing = next;
    marked = next.selected ?? [];
    for (const [name, colour] of Object.entries(next.theme)) root.style.setProperty(`--mm-${name}`, colour);
    root.dataset.theme = next.theme.name;
    const middle = next.home.centre[1];
    Object.assign(map.options, { maxZoom: next.maxZoom, minZoom: Math.min(next.home.zoom, Math.log2(map.getSize().x / 256)) });
    map.options.maxBounds = L.latLngBounds([-86, middle - 260], [86, middle + 260]);
    map.options.maxBoundsViscosity = 1;
    aim();
    for (const pane of ["density", "trails", "highlight"]) {
      const image = next[pane];
      fill(pane, image && image.bounds + image.url, () => L.imageOverlay(image.url, image.bounds, { pane, className: `mm-${pane}` }));
    }
    map.getPane("density").style.opacity = next.highlight || next.trails ? 0.35 : 1;
    status.textContent = next.status ?? "";
    refresh();
    root.dataset.ready = Number(root.dataset.ready ?? 0) + 1;
  }

  return { draw, goHome, mark: (ids) => ((marked = ids), refresh()) };
}
