// Small helpers for the page. Text only ever goes in as text.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @type {(id: string, text: string | number) => void} */
export function write(id, text) {
  // Writing the same words again would make a screen reader repeat them.
  if (byId(id).textContent !== String(text)) byId(id).textContent = String(text);
}

/** @type {(tag: string, className?: string, ...children: (Node | string)[]) => HTMLElement} */
export function html(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @type {(tag: string, attributes: Record<string, string | number>,
 *   ...children: (Node | string)[]) => SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(text: string) => Promise<boolean>} False where the browser will not allow it. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
