// Installs the service worker, which lets the page open with no connection.

export async function installWorker() {
  const link = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=service-worker]"));
  if (parent !== window || link.href.includes("/test/scenarios/")) return;
  const folder = new URL("./", link.href).href;
  history.replaceState(history.state, "", folder + location.search);
  const workers = navigator.serviceWorker;
  const before = await workers.getRegistration(folder);
  // A scope with no last slash covers both addresses, but only some hosts allow it.
  const now = await workers
    .register(link.href, { scope: folder.slice(0, -1) })
    .catch(() => workers.register(link.href));
  if (before?.scope === folder && now.scope !== folder) await before.unregister();
}
