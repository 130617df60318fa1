// Draws the labels that Python laid out. Users' text enters the page through textContent only.

function element(tag, className, parent, text) {
  const node = document.createElement(tag);
  node.className = className;
  if (text) node.textContent = text;
  parent?.append(node);
  return node;
}

function placed(node, [left, top, right, bottom]) {
  Object.assign(node.style, { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` });
  return node;
}

const ruler = document.createElement("canvas").getContext("2d");

function labelNode(label, place) {
  const node = element("div", `mm-label mm-${place.kind}`);
  node.dataset.id = label.id;
  node.title = [place.name, place.note, label.picture && place.credit].filter(Boolean).join("\n");
  if (label.leader) {
    const [x, y] = label.leader;
    const line = element("div", "mm-leader", node);
    Object.assign(line.style, { width: `${Math.hypot(x, y)}px`, rotate: `${Math.atan2(y, x)}rad` });
  }
  placed(element("div", "mm-dot", node), [-label.dot, -label.dot, label.dot, label.dot]);
  if (label.picture) Object.assign(placed(element("img", "mm-picture", node), label.picture), { src: place.picture, alt: "" });

  const name = placed(element("div", "mm-name", node), label.name);
  // A script that the bundled font lacks may come out wider than its box.
  ruler.font = `600 ${label.font}px "Mapmaker Serif", serif`;
  const widest = Math.max(...label.lines.map((line) => ruler.measureText(line).width));
  const fit = Math.min(1, (label.name[2] - label.name[0]) / widest);
  Object.assign(name.style, { fontSize: `${label.font * fit}px`, textAlign: label.align });
  label.lines.forEach((line) => (element("div", "", name, line).dir = "auto"));
  if (place.kind !== "pin") Object.assign(name, { tabIndex: 0, role: "button", ariaLabel: place.name });
  return node;
}

// Keeps on the map exactly the labels that belong to a zoom and lie near the view.
function labelLayer(map, onPick) {
  const markers = new Map();
  return (drawing, zoom, marked) => {
    const near = map.getBounds().pad(0.6);
    const wanted = new Set();
    for (const label of drawing.labels) {
      const place = drawing.places[label.id];
      if (zoom + 1e-6 < label.zoom || zoom + 1e-6 >= label.until || !near.contains(place.at)) continue;
      const key = JSON.stringify([label.id, label.lines, label.name, label.picture, place.at, place.note, place.picture?.length]);
      wanted.add(key);
      if (!markers.has(key)) {
        const html = labelNode(label, place);
        if (place.kind !== "pin") {
          html.onclick = () => map.dragging.moved() || onPick(label.id);
          html.onkeydown = (event) => event.key === "Enter" && onPick(label.id);
        }
        const icon = L.divIcon({ html, className: "", iconSize: [0, 0] });
        markers.set(key, L.marker(place.at, { icon, keyboard: false, interactive: false }).addTo(map));
      }
      markers.get(key).options.icon.options.html.classList.toggle("mm-selected", marked.includes(label.id));
    }
    for (const [key, marker] of markers) {
      if (!wanted.has(key)) markers.delete(key) && marker.remove();
    }
  };
}
