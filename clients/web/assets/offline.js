// Installs the service worker, which lets the page open with no connection.

const NOT_INSTALLED =
  "This version of the page will not open offline. One of its files did not arrive as it was " +
  "written. Check that the host serves each file whole and unchanged, with its line ends as they are.";

export async function installWorker() {
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=service-worker]"));
  if (parent !== window || link.href.includes("/test/scenarios/")) return;
  const folder = new URL("./", link.href).href;
  history.replaceState(history.state, "", folder + location.search);
  const workers = navigator.serviceWorker;
  const registration = await workers.register(link.href);
  warnIfInstallFails(registration.installing);
  registration.onupdatefound = () => warnIfInstallFails(registration.installing);
  // Release 2.0's scope had no last slash, so it also covered every folder whose name began alike.
  for (const each of await workers.getRegistrations()) {
    if (each.scope === folder.slice(0, -1)) await each.unregister();
  }
}

/** @param {ServiceWorker | null} worker */
function warnIfInstallFails(worker) {
  if (!worker) return;
  worker.onstatechange = () => {
    worker.onstatechange = null; // a worker that was installed is redundant too, once it is replaced
    if (worker.state === "redundant") console.warn(NOT_INSTALLED);
  };
}
