// Where the controls do not all fit, it puts the less used ones behind "More".
// It measures, since a media query cannot tell how large the player has made the text.
// It is no module, so that the page has its layout while the modules are still loading.

(function keepControlsInReach() {
  const [more, extras, textSize] = ["more", "extras", "text-size"].map(
    (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
  );

  function fit() {
    const root = document.documentElement;
    root.removeAttribute("data-compact");
    const boxes = [...document.querySelectorAll(".table, .panel")];
    const overflows = boxes.some((box) => box.scrollHeight > box.clientHeight + 1);
    root.toggleAttribute("data-compact", overflows);
  }

  /** @param {boolean} isOpen */
  function showExtras(isOpen) {
    const losesFocus = !isOpen && extras.contains(document.activeElement);
    more.setAttribute("aria-expanded", String(isOpen));
    extras.classList.toggle("open", isOpen);
    if (losesFocus) more.focus({ preventScroll: true });
  }

  const observer = new ResizeObserver(fit);
  observer.observe(document.body);
  observer.observe(textSize);
  addEventListener("click", ({ target }) => {
    const isASwitch = target instanceof Element && target.closest("#extras label");
    if (!isASwitch) showExtras(target === more && !extras.classList.contains("open"));
  });
  // A tap on the clock that closes "More" does nothing else.
  addEventListener(
    "click",
    (event) => {
      const isOnClock = event.target instanceof Element && event.target.closest("#clock");
      if (!isOnClock || !extras.classList.contains("open")) return;
      event.stopPropagation();
      showExtras(false);
    },
    { capture: true },
  );
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") showExtras(false);
  });
})();
