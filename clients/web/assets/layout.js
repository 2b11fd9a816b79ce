// Where the controls do not all fit, it puts the less used ones behind "More".
// It measures, since a media query cannot tell how large the player has made the text.

import { byId } from "./dom.js";

export function keepControlsInReach() {
  const observer = new ResizeObserver(fit);
  observer.observe(document.body);
  observer.observe(byId("text-size"));
  fit();
  addEventListener("click", ({ target }) => {
    const isOpen = byId("more").getAttribute("aria-expanded") === "true";
    const isASwitch = target instanceof Element && target.closest("#extras label");
    if (!isASwitch) showExtras(target === byId("more") && !isOpen);
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") showExtras(false);
  });
}

function fit() {
  const root = document.documentElement;
  root.removeAttribute("data-compact");
  const boxes = [...document.querySelectorAll(".table, .panel")];
  const overflows = boxes.some((box) => box.scrollHeight > box.clientHeight + 1);
  root.toggleAttribute("data-compact", overflows);
}

/** @param {boolean} isOpen */
function showExtras(isOpen) {
  const losesFocus = !isOpen && byId("extras").contains(document.activeElement);
  byId("more").setAttribute("aria-expanded", String(isOpen));
  byId("extras").classList.toggle("open", isOpen);
  if (losesFocus) byId("more").focus({ preventScroll: true });
}
