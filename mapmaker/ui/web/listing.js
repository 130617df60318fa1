// Every value is set as text, never as markup.
const element = (tag, className, text) => Object.assign(document.createElement(tag), { className, textContent: text ?? "" });

function cell(kind, value) {
  const td = element("td", kind);
  if (kind === "name") {
    td.append(Object.assign(element("button", "", value.name), { dir: "auto" }));
    if (value.mark) td.append(element("span", "mark", value.mark));
    if (value.note) td.append(Object.assign(element("div", "note", value.note), { title: value.note }));
    if (value.landmarks) td.append(element("div", "landmarks", value.landmarks));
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
  const body = table.createTBody();
  for (const { id, cells } of data.rows) {
    const row = body.insertRow();
    if (id) {
      Object.assign(row, { className: "link", onclick: () => choose(id) });
      row.ariaCurrent = id === data.selected ? "true" : null;
    }
    row.append(...cells.map((value, index) => cell(data.columns[index].kind, value)));
  }
}
