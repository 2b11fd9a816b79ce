// What one offline tap costs the JavaScript client. Run it as `node taps.js SERVICE_URL`.

import { openClient } from "../clients/javascript/src/client.js";

const SAMPLE = 200;

/** @type {(waiting: number, otherKeys: number) => Promise<string>} A row of the table. */
async function measure(waiting, otherKeys) {
  const items = new Map(Array.from({ length: otherKeys }, (_, n) => [`other ${n}`, ""]));
  const others = [...items.keys()];
  let calls = 0;
  let isOffline = false;
  /** @type {<T>(result: T) => T} */
  const counted = (result) => {
    calls++;
    return result;
  };
  const client = await openClient({
    url: process.argv[2],
    fetch: (url, request) => (isOffline ? Promise.reject(new TypeError()) : fetch(url, request)),
    storage: {
      getItem: (key) => counted(items.get(key)),
      setItem: (key, value) => counted(items.set(key, value)),
      removeItem: (key) => counted(items.delete(key)),
      key: (index) => counted(others[index] ?? [...items.keys()][index]),
      get length() {
        return items.size;
      },
    },
  });
  const play = await client.newGame();
  isOffline = true;
  /** @param {number} count */
  async function tap(count) {
    for (let made = 0; made < count; made++) await (made % 2 ? play.undo() : play.turn());
  }
  await tap(waiting);
  calls = 0;
  const began = performance.now();
  await tap(SAMPLE);
  const cost = [calls, 1000 * (performance.now() - began)].map((all) => Math.round(all / SAMPLE));
  await client.close();
  return `| ${[waiting, otherKeys, ...cost].map((each) => each.toLocaleString("en")).join(" | ")} |`;
}

await measure(5000, 0); // so that the engine has compiled the code
console.log("\n| Waiting taps | Other programs' keys | Storage calls a tap | µs a tap |");
console.log("|--:|--:|--:|--:|");
for (const waiting of [0, 2000]) {
  for (const otherKeys of [0, 5000]) console.log(await measure(waiting, otherKeys));
}
