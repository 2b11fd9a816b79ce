// The service worker. It keeps one whole revision of the page, so that the page opens offline.

/** @type {ServiceWorkerGlobalScope} */
const worker = /** @type {any} */ (self);

/**
 * The service fills in the hash of the page, and of each of its files.
 * @type {{revision: string, pageHash: string, files: Record<string, string>}}
 */
const { revision, pageHash, files } = { revision: "", pageHash: "", files: {} };

const PAGE = new URL("./", worker.location.href).href;
const ADDRESSES = [PAGE, `${PAGE}index.html`];
const CACHE = `clock ${PAGE} ${revision}`;
const KEPT = Object.keys(files).map((file) => PAGE + file);
const WAIT_MS = 3000;

worker.addEventListener("install", (event) =>
  event.waitUntil(keepThisRevision().then(() => worker.skipWaiting())),
);
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherRevisions()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.destination === "document" && ADDRESSES.includes(address)) {
    event.respondWith(newestPage(request));
    event.waitUntil(refillIfEmpty());
  } else if (request.method === "GET" && KEPT.includes(request.url)) {
    event.respondWith(kept(request.url).then((file) => file ?? fetch(request)));
  }
});

/** If this fails, the browser goes on using the previous revision. */
async function keepThisRevision() {
  // The hashes show up a file that is cut short, or is a host's page for a missing file.
  const page = await fetch(PAGE, { integrity: pageHash, cache: "no-cache" });
  const requests = Object.entries(files).map(
    ([file, integrity]) => new Request(PAGE + file, { integrity, cache: "no-cache" }),
  );
  const cache = await caches.open(CACHE);
  await cache.addAll(requests);
  // A copy, because a browser refuses a redirected response as the answer to a navigation.
  await cache.put(PAGE, new Response(page.body, page));
}

/** The browser, or the site, may have deleted the cache. */
async function refillIfEmpty() {
  if (!(await kept(PAGE))) await keepThisRevision().catch(() => {});
}

async function dropOtherRevisions() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`clock ${PAGE} `) && name !== CACHE) await caches.delete(name);
  }
}

/** The host's page if it comes in time, or else the cached one. Each names only its own files. */
async function newestPage(/** @type {Request} */ request) {
  // Not from the HTTP cache, where a stored redirect would lead out of this worker's scope.
  const fetching = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, WAIT_MS));
  const answer = await Promise.race([fetching.catch(() => undefined), late]);
  // A login's redirect has the status 0. That and a request for a password must reach the player.
  if (answer && (answer.status < 400 || answer.status === 401)) return answer;
  return (await kept(PAGE)) ?? fetching;
}

/** @param {string} url */
function kept(url) {
  return caches.match(url, { cacheName: CACHE, ignoreVary: true });
}
