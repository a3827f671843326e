// Builds elements, and brings the document in line with them. A string only ever becomes a text node or an attribute.

const HANDLERS = ["onclick", "oninput", "onchange", "onkeydown", "onsubmit", "onmousemove", "onmouseleave", "onfocus"];

/** An HTML element. The tag may carry classes, as in "td.number"; children that are null or false are left out. */
export function h(tag, ...rest) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElement(name), classes, rest);
}

export function svg(tag, ...rest) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), classes, rest);
}

function fill(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  for (const child of rest.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

/** Gives an element the children that `make` returns. A draw with the same `inputs` as the last neither makes nor compares them. */
export function steady(element, inputs, make) {
  element.setAttribute("data-steady", "");
  return Object.assign(element, { inputs, make });
}

function complete(element) {
  if (element.make) fill(element, [], [element.make()]);
  element.make = null;
}

export function render(present, wanted) {
  morph(present, wanted);
  present.querySelectorAll("[data-steady]").forEach(complete);
}

/**
 * Changes only what differs, so that focus, scrolling and selected text outlive an update. An element with a
 * `data-key` never stands in for another: a focused Cancel button must not come to belong to a newer job.
 */
function morph(present, wanted) {
  const keyed = new Map([...present.children].filter(keyOf).map((child) => [keyOf(child), child]));
  const children = [...wanted.childNodes];
  const staying = new Set(children.map(keyOf));
  for (const [key, child] of keyed) {
    if (!staying.has(key)) child.remove();
  }
  let next = present.firstChild;
  for (const child of children) {
    const old = keyOf(child) ? keyed.get(keyOf(child)) : next && !keyOf(next) ? next : null;
    const kept = old?.nodeName === child.nodeName ? update(old, child) : child;
    if (kept === next) {
      next = next.nextSibling;
    } else if (old && old === next) {
      next = next.nextSibling;
      old.replaceWith(kept);
    } else {
      // Loose nodes in front of a keyed one go, since moving it past them would take its focus away.
      while (kept === old && next !== old && !keyOf(next)) next = drop(next);
      if (kept === next) next = next.nextSibling;
      else present.insertBefore(kept, next);
    }
  }
  while (next) next = drop(next);
}

function keyOf(node) {
  return node.dataset?.key;
}

function drop(node) {
  const after = node.nextSibling;
  node.remove();
  return after;
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    const usersOwn = name === "open";
    if (!fresh.hasAttribute(name) && !usersOwn) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.type === "search" && old.value !== fresh.value) old.value = fresh.value;
  for (const name of HANDLERS) {
    if (old[name] !== fresh[name]) old[name] = fresh[name];
  }
  if (old.inputs && fresh.inputs?.every((it, n) => it === old.inputs[n])) return old;
  old.inputs = fresh.inputs;
  complete(fresh);
  morph(old, fresh);
  return old;
}
