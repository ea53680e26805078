// What every page has: its data, and ways to make its elements.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Children are appended as nodes or as plain text, so nothing of the user's becomes markup.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function saveButton(format, name, textOf) {
  const button = html("button", { "data-saves": name }, format);
  button.onclick = () => {
    const href = URL.createObjectURL(new Blob([textOf()]));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return button;
}
