// What the page takes from the JavaScript client. A browser gets this file's bundle in its place,
// since fetching the client's modules one by one would double the time of a first visit.

export { ApiError, openClient } from "../../javascript/src/client.js";
export { isOutage } from "../../javascript/src/connection.js";
export { onTimeUntil } from "../../javascript/src/rules.js";
export { sha256 } from "../../javascript/src/sha256.js";
export { streakDatesOf } from "../../javascript/src/streak.js";
export { shifted } from "../../javascript/src/time.js";
