// The Landmark page's figures. Every value is set as text, never as markup.
const make = (tag, className, ...content) => {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...content.filter(Boolean));
  return node;
};
const shape = (tag, attributes) => {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
};
const picture = (photo) => Object.assign(new Image(), { src: photo.src, alt: photo.title || "A photo of the place" });
const badge = (number) => make("span", `badge g${number}`, `${number + 1}`);
const describe = (photo) => [photo.title, photo.credit].filter(Boolean).join(" — ");

function credit(photo) {
  const link = photo.page && Object.assign(make("a", "", "source ↗"), { href: photo.page, target: "_blank", rel: "noopener noreferrer" });
  return Object.assign(make("div", "credit", photo.credit && make("bdi", "", photo.credit), link), { title: photo.credit });
}

function card(photo, number) {
  const frame = make(photo.members ? "button" : "div", "frame", Object.assign(picture(photo), { className: "behind", alt: "" }), picture(photo));
  const caption = make("figcaption", "", badge(number), make("b", "", photo.verdict), photo.title && make("bdi", "title", photo.title));
  return make("figure", "card", frame, caption, credit(photo));
}

function explanation(photo, number) {
  const bars = Object.entries(photo.aspects).map(([name, value]) => {
    const bar = make("div", "bar", make("span", "", name), make("i", ""), make("span", "", value.toFixed(2)));
    bar.style.setProperty("--value", `${value * 100}%`);
    return bar;
  });
  const members = photo.members.map((member) => {
    const caption = make("figcaption", "", make("b", "", member.mark), `quality ${member.quality.toFixed(2)}`);
    const figure = make("figure", `member ${member.mark} ${member.far ? "far" : ""}`, picture(member), caption, credit(member));
    return Object.assign(figure, { title: describe(member) });
  });
  const why = make("div", "why", make("h3", "", badge(number), "Why this photo"), make("p", "", photo.why), make("h4", "", `Quality ${photo.quality.toFixed(2)}`), ...bars);
  return make("section", `opened g${number}`, why, make("div", "members", ...members, photo.more && make("p", "more", `and ${photo.more.toLocaleString("en")} more`)));
}

function roster({ cards }, root) {
  const drawn = cards.map(card), below = make("div", "");
  const open = (number) => {
    root.dataset.open = number;
    drawn.forEach((figure, each) => (figure.firstChild.ariaExpanded = each === number));
    below.replaceChildren(...(cards[number]?.members ? [explanation(cards[number], number)] : []));
  };
  if (cards[0].members) {
    drawn.forEach((figure, number) => {
      figure.classList.add(`g${number}`);
      figure.firstChild.ariaLabel = `Pick ${number + 1}: show its group`;
      figure.firstChild.onclick = () => {
        open(Number(root.dataset.open) === number ? -1 : number);
        below.scrollIntoView({ behavior: "smooth", block: "nearest" });
      };
    });
    open(Number(root.dataset.open ?? -1));
  }
  return [make("div", cards.length < 5 ? "roster few" : "roster", ...drawn), below];
}

function methods({ rows }) {
  return rows.map((row) => make("section", "method", make("header", "", make("h3", "", row.name), make("p", "", row.idea)), ...row.cards.map(card)));
}

function network({ nodes, links, label }, root, choose) {
  const radii = nodes.map((node) => (node.pick ? 44 : node.group === null ? 14 : 21));
  const aspect = Math.min(1.9, Math.max(0.7, (root.clientWidth || 1200) / 680));
  const { x, y, width, height } = layOut(radii, links, nodes.map((node) => node.group), aspect);
  const lines = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
  const strongest = [];
  for (const link of links) {
    const { a, b, cut, weight } = link, ends = { x1: x[a], y1: y[a], x2: x[b], y2: y[b] };
    const colour = nodes[a].group === nodes[b].group ? `g${nodes[a].group}` : "gnull";
    lines.append(shape("line", { ...ends, class: cut ? "cut" : `${weight ? "match" : "kept"} ${colour}`, "stroke-width": weight ? Math.min(weight, 100) ** 0.5 / 3 : cut ? 1 : 3 }));
    if (!weight) continue;
    lines.append(Object.assign(shape("line", { ...ends, class: "target" }), { onclick: () => choose([a, b]) }));
    for (const end of [a, b]) if (!strongest[end] || strongest[end].weight < weight) strongest[end] = link;
  }
  const tip = make("div", "tip");
  const discs = nodes.map((node, each) => {
    const disc = make("div", `node g${node.group}`, picture(node), node.pick && badge(node.group));
    const at = { left: `${(100 * x[each]) / width}%`, top: `${(100 * y[each]) / height}%` };
    Object.assign(disc.style, at, { width: `${(200 * radii[each]) / width}%` });
    disc.onpointerenter = () => {
      tip.replaceChildren(picture(node), make("bdi", "", describe(node)));
      Object.assign(tip.style, at, { translate: `${x[each] > width / 2 ? "-115%" : "15%"} ${y[each] > height / 2 ? "-100%" : "0"}` });
    };
    disc.onpointerleave = () => tip.replaceChildren();
    if (strongest[each]) disc.classList.add("linked"), (disc.onclick = () => choose([strongest[each].a, strongest[each].b]));
    return disc;
  });
  const sheet = make("div", "network", lines, ...discs, tip);
  sheet.style.maxWidth = `${width * Math.min(1.6, Math.max(760, root.clientWidth * 0.6) / height)}px`;
  return [sheet];
}

function pair({ photos, lines, note }) {
  const sheet = shape("svg", { role: "img", "aria-label": note }), images = photos.map(picture);
  Promise.all(images.map((image) => image.decode())).then(() => {
    // Points are in units of each photo's longer side. The second photo lies under the first.
    const sizes = images.map(({ width, height }) => [width, height].map((side) => (100 * side) / Math.max(width, height)));
    const origins = sizes.map(([width], each) => [(100 - width) / 2, each * (sizes[0][1] + 3)]);
    sheet.setAttribute("viewBox", `0 0 100 ${origins[1][1] + sizes[1][1]}`);
    origins.forEach(([x, y], each) => sheet.append(shape("image", { href: photos[each].src, x, y, width: sizes[each][0], height: sizes[each][1] })));
    for (const line of lines) {
      const [x1, y1, x2, y2] = line.map((value, each) => 100 * value + origins[each >> 1][each & 1]);
      const colour = `hsl(${(line[0] * 540) % 360} 95% 60%)`;
      sheet.append(shape("line", { x1, y1, x2, y2, stroke: colour }), shape("circle", { cx: x1, cy: y1, r: 0.7, fill: colour }), shape("circle", { cx: x2, cy: y2, r: 0.7, fill: colour }));
    }
  });
  return [make("figure", "pair", make("h3", "", note), credit(photos[0]), sheet, credit(photos[1]))];
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".figure"), drawn = JSON.stringify(data);
  if (root.drawn === drawn) return;
  root.drawn = drawn;
  root.replaceChildren(...{ roster, methods, network, pair }[data.kind](data, root, (ends) => setStateValue("chosen", ends)));
}
