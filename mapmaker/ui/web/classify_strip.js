// Every value is set as text, never as markup.
const element = (tag, className, text) => Object.assign(document.createElement(tag), { className, textContent: text ?? "" });

export default function ({ data, parentElement, setTriggerValue }) {
  const strip = parentElement.querySelector(".strip");
  strip.ariaLabel = data.label;
  strip.style.setProperty("--size", data.size);
  strip.replaceChildren(...data.tiles.map((tile, index) => {
    const card = element(data.clickable ? "button" : "div", `tile ${tile.marked ? "marked" : ""}`);
    card.title = tile.hint;
    if (data.clickable) {
      card.ariaLabel = `${data.label}: ${index + 1}`;
      card.ariaPressed = String(data.selected.includes(index));
      card.onclick = () => setTriggerValue("clicked", index + 1);
    }
    card.append(tile.picture ? Object.assign(element("img", "face"), { src: tile.picture, alt: tile.title }) : element("span", "face words", tile.words));
    if (tile.title) card.append(Object.assign(element("span", "title", tile.title), { dir: "auto" }));
    if (tile.note) card.append(element("span", "note", tile.note));
    if (tile.credit) card.append(Object.assign(element("a", "note", tile.credit), tile.page ? { href: tile.page, target: "_blank", rel: "noreferrer" } : {}));
    return card;
  }));
}
