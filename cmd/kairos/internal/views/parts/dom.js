/* exported element, text, show, notice, counted */

// element makes a node. A string among its children becomes text, never markup.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

// text isolates someone's words, so that their writing direction cannot reorder ours.
function text(words) {
  return element("bdi", {}, String(words));
}

function show(...children) {
  document.querySelector("main").replaceChildren(...present(children));
}

function notice(role, ...children) {
  return element("div", { class: "notice", role }, ...children);
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function present(children) {
  return children.flat(Infinity).filter(Boolean);
}
