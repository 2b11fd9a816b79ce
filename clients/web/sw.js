// The service worker. It keeps one whole edition of the page, so that the page opens offline.

/** @type {ServiceWorkerGlobalScope} */
const worker = /** @type {any} */ (self);

/** @type {{edition: string, files: string[]}} The service fills this in. */
const { edition, files } = { edition: "", files: [] };

const PAGE = worker.registration.scope;
const CACHE = `clock ${PAGE} ${edition}`;
const KEPT = files.map((file) => PAGE + file);
const PATIENCE_MS = 3000;

worker.addEventListener("install", (event) => event.waitUntil(keepThisEdition()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherEditions()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.destination === "document" && [PAGE, `${PAGE}index.html`].includes(address)) {
    event.respondWith(newestPage(request));
  } else if (request.method === "GET" && KEPT.includes(request.url)) {
    event.respondWith(kept(request.url).then((file) => file ?? fetch(request)));
  }
});

/** A failure leaves the last edition in charge. */
async function keepThisEdition() {
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(edition)) throw new Error("The edition has changed.");
  const cache = await caches.open(CACHE);
  await cache.addAll(KEPT);
  await cache.put(PAGE, page);
  await worker.skipWaiting();
}

async function dropOtherEditions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`clock ${PAGE} `) && name !== CACHE) await caches.delete(name);
  }
}

/** The service's, if it answers in time. Either page names the files of its own edition alone. */
async function newestPage(/** @type {Request} */ request) {
  const fetching = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fetching.catch(() => undefined), late]);
  if (answer && answer.status < 500) return answer;
  return (await kept(PAGE)) ?? fetching;
}

/** @param {string} url */
function kept(url) {
  return caches.match(url, { cacheName: CACHE, ignoreVary: true });
}
