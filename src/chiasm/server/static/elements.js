export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so no text is ever read as markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const note = (...children) => element("p", { className: "note" }, ...children);

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", className: "quiet", onclick, ...properties }, label);

/** Set a property unless it has that value, since even then a long text may be laid out again. */
export function update(object, name, value) {
  if (object[name] !== value) object[name] = value;
}

/** Make `nodes` the children. Those in order are not moved, and so keep the focus and the caret. */
export function setChildren(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** Return a function that gives each object one lasting view, made by `make`. */
export function viewsOf(make) {
  const views = new WeakMap();
  return (item) => views.get(item) ?? views.set(item, make(item)).get(item);
}
