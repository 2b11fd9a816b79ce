// Who is playing: an anonymous token kept on this device, and the browser's time zone.

import { ApiError, ClockApi } from "./api.js";
import { onDevice } from "./saved.js";

// Never taken from the URL, where a link could send the token to another host.
const address = document.querySelector("meta[name=clock-api]")?.getAttribute("content");
export const api = new ClockApi(address || location.origin);
api.token = onDevice.get("token");
addEventListener("storage", () => {
  api.token = onDevice.get("token"); // another tab may have changed it
});

let zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";

/** @param {string | undefined} token */
export function setToken(token) {
  api.token = token;
  onDevice.set("token", token);
}

/** @type {(error: unknown, code: string) => boolean} */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/**
 * Make a call as a player, becoming one first if need be.
 * @type {<T>(call: () => Promise<T>) => Promise<T>}
 */
export async function asPlayer(call) {
  try {
    if (api.token) return await call();
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error; // else deleted elsewhere, or expired
  }
  setToken((await api.createPlayer()).token);
  return call();
}

/**
 * Make a call in the browser's time zone, or in UTC if the service does not know that one.
 * @type {<T>(call: (tz: string) => Promise<T>) => Promise<T>}
 */
export async function inZone(call) {
  try {
    return await call(zone);
  } catch (error) {
    if (!hasCode(error, "invalid_request")) throw error;
    const answer = await call("UTC");
    zone = "UTC"; // only now is it clear that the zone was at fault
    return answer;
  }
}
