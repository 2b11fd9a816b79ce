// A client that polls its game. With the argument "careless", any answer replaces the game.

const isCareless = process.argv[2] === "careless";
const wait = (ms) => new Promise((wake) => setTimeout(wake, ms));

async function send(method, path, headers) {
  const request = { method, headers, signal: AbortSignal.timeout(4000) };
  const answer = await fetch(`${process.env.CLOCK_URL}/v1${path}`, request);
  if (answer.status === 429 || answer.status >= 500) throw new Error("Try again.");
  return answer.json();
}

async function change(path, version) {
  const headers = { "Idempotency-Key": crypto.randomUUID() };
  if (version !== undefined) headers["If-Match"] = String(version);
  for (;;) {
    const answer = await send("POST", path, headers).catch(() => wait(1100));
    if (answer) return answer.game ?? answer;
  }
}

let game = await change("/games");
const path = `/games/${game.id}`;
const take = (copy) => {
  if (copy.id && (isCareless || copy.version >= game.version)) game = copy;
};
const polling = setInterval(() => send("GET", path).then(take, () => {}), 150);
for (let answer = game; answer.id; take(answer)) {
  await wait(200 + Math.random() * 200);
  answer = await change(`${path}/turn`, game.version);
}
clearInterval(polling);
