// Installs the service worker, which lets the page open with no connection.

export async function installWorker() {
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=service-worker]"));
  if (parent !== window || link.href.includes("/test/scenarios/")) return;
  const folder = new URL("./", link.href).href;
  history.replaceState(history.state, "", folder + location.search);
  const workers = navigator.serviceWorker;
  await workers.register(link.href);
  // Release 2.0's scope had no last slash, so it also covered every folder whose name began alike.
  for (const each of await workers.getRegistrations()) {
    if (each.scope === folder.slice(0, -1)) await each.unregister();
  }
}
