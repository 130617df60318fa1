// Every value is set as text, never as markup.
const element = (tag, className, text) => Object.assign(document.createElement(tag), { className, textContent: text ?? "" });

function cell(kind, value) {
  const td = element("td", kind);
  if (kind === "name") {
    td.append(Object.assign(element("button", "", value.name), { dir: "auto" }));
    if (value.mark) td.append(element("span", "mark", value.mark));
  } else if (kind === "share" && value !== null) {
    td.append(element("span", "", value > 0 && value < 0.005 ? "<1%" : `${Math.round(value * 100)}%`));
    td.style.setProperty("--share", `${Math.min(value, 1) * 100}%`);
  } else {
    td.textContent = typeof value === "number" ? value.toLocaleString("en") : value;
  }
  return td;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const table = parentElement.querySelector("table");
  const choose = (id) => {
    setTriggerValue("clicked", id);
    // The place's title is at the panel's top, and on a phone the map is above that.
    for (const scroller of document.querySelectorAll(".st-key-panel, .stMain")) scroller.scrollTo({ top: 0 });
  };
  table.replaceChildren();
  table.ariaLabel = data.label;
  const headings = data.columns.map((column) => Object.assign(element("th", column.kind, column.title), { title: column.help }));
  table.createTHead().insertRow().append(...headings);
  const nameColumn = data.columns.findIndex((column) => column.kind === "name");
  for (const { id, cells } of data.rows) {
    const entry = table.appendChild(element("tbody", id ? "link" : ""));
    if (id) Object.assign(entry, { onclick: () => choose(id), ariaCurrent: id === data.selected ? "true" : null });
    const row = entry.insertRow();
    row.append(...cells.map((value, index) => cell(data.columns[index].kind, value)));
    const { note, landmarks } = cells[nameColumn] ?? {};
    if (!note && !landmarks) continue;
    // What is said of a place runs on beneath its figures.
    const beneath = Object.assign(entry.insertRow().insertCell(), { className: "beneath", colSpan: cells.length - nameColumn });
    for (const before of [...row.cells].slice(0, nameColumn)) before.rowSpan = 2;
    if (note) beneath.append(Object.assign(element("div", "note", note), { title: note }));
    if (landmarks) beneath.append(element("div", "landmarks", landmarks));
  }
}
