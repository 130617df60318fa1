// The HTML export's own parts: the backdrop, the title, the search box and a place's roster.

async function readCells({ url, bits }) {
  const bytes = Uint8Array.from(atob(url.split(",")[1]), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Int32Array(await new Response(stream).arrayBuffer());
  const [x, y, photos] = [0, 1, 2].map((n) => planes.subarray((n * planes.length) / 3, ((n + 1) * planes.length) / 3));
  for (let i = 1; i < x.length; i++) (x[i] += x[i - 1]), (y[i] += y[i - 1]);
  return { x, y, photos, side: 2 ** bits };
}

// With no Python at hand, this develops the counts as mapmaker/maps/density.py does.
function backdrop(map, cells, { cells: { speck, opacity }, theme, home }) {
  const [world, middle] = [256 * 2 ** map.getZoom(), home.centre[1] / 360 + 0.5];
  const { min, max } = map.getPixelBounds();
  const corner = L.point(min.x, Math.max(min.y, 0)); // a tall window reaches past the poles
  const [width, height] = [max.x - min.x, Math.min(max.y, world) - corner.y].map(Math.ceil);
  const lit = new Map();
  for (let i = 0; i < cells.x.length; i++) {
    const across = (cells.x[i] + 0.5) / cells.side;
    const x = Math.floor((across - Math.round(across - middle)) * world - corner.x);
    const y = Math.floor(((cells.y[i] + 0.5) / cells.side) * world - corner.y);
    if (x >= 0 && x < width && y >= 0 && y < height) lit.set(y * width + x, (lit.get(y * width + x) ?? 0) + cells.photos[i]);
  }
  const sharp = Math.min(2, Math.round(devicePixelRatio)) || 1;
  const size = Math.min(2.2, Math.max(0.45, speck / lit.size ** 0.22));
  const canvas = Object.assign(element("canvas", "mm-density"), { width: width * sharp, height: height * sharp });
  const [light, sigma] = [new Float32Array(canvas.width * canvas.height), size * sharp];
  for (let reach = Math.ceil(3 * sigma), dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const share = Math.exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
      lit.forEach((photos, pixel) => {
        const [x, y] = [(pixel % width) * sharp + dx, Math.floor(pixel / width) * sharp + dy];
        if (x >= 0 && x < canvas.width && y >= 0 && y < canvas.height) light[y * canvas.width + x] += Math.sqrt(photos) * share;
      });
    }
  }
  const peaks = Float32Array.from(lit.keys(), (pixel) => light[(Math.floor(pixel / width) * canvas.width + (pixel % width)) * sharp]);
  const brightest = Math.max(peaks.sort()[Math.floor(lit.size * 0.997)] ?? 0, 5);
  const stops = theme.ember.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const image = new ImageData(canvas.width, canvas.height);
  light.forEach((level, pixel) => {
    if (level < 0.01) return;
    const along = Math.min(0.999, Math.log(Math.max(level, 0.4) / 0.4) / Math.log(brightest / 0.4)) * (stops.length - 1);
    const [low, high] = [stops[Math.floor(along)], stops[Math.floor(along) + 1]];
    for (let c = 0; c < 3; c++) image.data[4 * pixel + c] = low[c] + (high[c] - low[c]) * (along % 1);
    image.data[4 * pixel + 3] = 255 * (1 - (1 - opacity) ** level);
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  canvas.style.filter = `drop-shadow(0 0 7px ${theme.ember[0]}aa)`;
  const edges = [corner, corner.add([width, height])].map((point) => map.unproject(point));
  return L.svgOverlay(canvas, L.latLngBounds(edges), { pane: "density" });
}

function showRoster(card, place, close) {
  card.replaceChildren();
  Object.assign(element("button", "mm-close", card, "×"), { onclick: close, ariaLabel: "Close" });
  element("h2", "", card, place.name).dir = "auto";
  element("p", "", card, `No. ${place.rank} · ${place.note}`);
  const roster = element("div", "mm-roster", card);
  for (const { url, credit, page } of place.roster) {
    const figure = element("figure", "", roster);
    Object.assign(element("img", "", figure), { src: url, alt: place.name });
    link(element("figcaption", "", figure), credit, page);
  }
  const tags = element("p", "mm-tags", card);
  place.tags.forEach((tag) => element("bdi", "", tags, tag));
}

function listRoutes(panel, routes) {
  const fold = element("details", "mm-routes", panel);
  element("summary", "", fold, "The flows, by number of photographers");
  for (const [name, photographers] of routes) {
    const row = element("p", "", fold);
    element("span", "", row, name);
    element("b", "", row, photographers.toLocaleString("en"));
  }
}

const folded = (text) => text.normalize("NFKD").replace(/[\p{Mn}\s]/gu, "").toLowerCase();

async function showExport(map, drawing) {
  const [cells] = await Promise.all([readCells(drawing.cells), fontLoaded]);
  if (map.getSize().x < 640) Object.assign(drawing, drawing.narrow);
  const panel = control(map, "topleft", element("div", "mm-panel"));
  element("h1", "", panel, drawing.title).dir = "auto";
  drawing.about.forEach((line) => element("p", "", panel, line));
  const search = Object.assign(element("input", "", panel), { type: "search", placeholder: "Find a place or a tag" });
  const [results, card] = ["mm-results", "mm-card"].map((name) => element("div", name, panel));
  if (drawing.routes.length) listRoutes(panel, drawing.routes);
  const rings = L.layerGroup().addTo(map);

  const chart = createMap(map, open);
  function open(id) {
    chart.mark([id]);
    results.replaceChildren();
    showRoster(card, drawing.places[id], () => (card.replaceChildren(), chart.mark([])));
  }
  function visit(id) {
    const labels = drawing.labels.filter((label) => label.id === id);
    const [from, until] = [Math.min(...labels.map((label) => label.zoom)), Math.max(...labels.map((label) => label.until))];
    const { at, zoom } = drawing.places[id];
    map.setView(at, Math.max(from, Math.min(Math.max(zoom, drawing.home.zoom), until - 0.1)), { animate: false });
    open(id);
  }

  const index = [...new Set(drawing.labels.map((label) => label.id))].map((id) => {
    const place = drawing.places[id];
    return { id, place, words: [place.name, ...place.tags].map(folded) };
  });
  search.oninput = () => {
    const text = folded(search.value);
    const matching = (entry) => entry.words.findIndex((word) => word.includes(text));
    const found = text ? index.filter((entry) => matching(entry) >= 0) : [];
    found.sort((a, b) => (matching(a) > 0) - (matching(b) > 0));
    [results, card].forEach((node) => node.replaceChildren());
    rings.clearLayers();
    chart.mark(found.map(({ id }) => id));
    const ring = { radius: 9, weight: 2, color: drawing.theme.mark, interactive: false, className: "mm-found" };
    found.slice(0, 500).forEach(({ place }) => L.circleMarker(place.at, ring).addTo(rings));
    for (const entry of found.slice(0, 8)) {
      const button = Object.assign(element("button", "", results), { onclick: () => visit(entry.id) });
      element("bdi", "", button, entry.place.name);
      if (matching(entry)) element("small", "", button, `tagged ${entry.place.tags[matching(entry) - 1]}`);
    }
    if (text && !found.length) element("p", "", results, "No place on this map has that name or tag.");
  };
  search.onkeydown = (event) => event.key === "Enter" && results.querySelector("button")?.click();

  let shown;
  map.on("moveend", () => {
    shown?.remove();
    shown = map.getSize().x && map.getSize().y ? backdrop(map, cells, drawing).addTo(map) : null;
  });
  chart.draw(drawing, chart.goHome);
}
