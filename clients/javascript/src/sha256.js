// SHA-256, as FIPS 180-4 defines it. React Native and plain-HTTP pages have no `crypto.subtle`.

/** @type {number[]} */
const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
}

/** @param {number} root */
const fractionBits = (root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL_HASH = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/**
 * The digest of the text's UTF-8, in hex.
 * @type {(text: string) => string}
 */
export function sha256(text) {
  const words = padded(text);
  let hash = INITIAL_HASH;
  for (let start = 0; start < words.length; start += 16) {
    hash = compress(hash, words.slice(start, start + 16));
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

/** @type {(text: string) => number[]} */
function padded(text) {
  // Not TextEncoder, which older React Native lacks.
  const bytes = encodeURIComponent(text).replace(/%(..)/g, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const words = Array(16 * Math.ceil((bytes.length + 9) / 64)).fill(0);
  for (const [index, byte] of [...`${bytes}\x80`].entries()) {
    words[index >> 2] |= byte.charCodeAt(0) << (24 - 8 * (index % 4));
  }
  words[words.length - 1] = 8 * bytes.length;
  return words;
}

/**
 * The short names are the standard's own.
 * @type {(hash: number[], w: number[]) => number[]}
 */
function compress(hash, w) {
  for (let t = 16; t < 64; t++) {
    const sigma0 = rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ (w[t - 15] >>> 3);
    const sigma1 = rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ (w[t - 2] >>> 10);
    w[t] = (w[t - 16] + sigma0 + w[t - 7] + sigma1) | 0;
  }
  let working = hash;
  for (let t = 0; t < 64; t++) {
    const [a, b, c, d, e, f, g, h] = working;
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const t1 =
      h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice + ROUND_CONSTANTS[t] + w[t];
    const t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
    working = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
  }
  return hash.map((word, index) => (word + working[index]) | 0);
}
