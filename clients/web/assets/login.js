// In a frame, follows the parent's login. Back can give a frame an old address, so a user's games
// are shown only once the service has accepted a token for that user.

import {
  choose,
  client,
  forgetPlayer,
  link,
  lockOut,
  lockout,
  open,
  playersName,
  setting,
  switchTo,
  userId,
} from "./device.js";
import { explain, notify } from "./notice-events.js";
import { resume } from "./table.js";

/** @typedef {{user?: string, clockUser?: string}} Login With no user, the player is a guest. */

const RETRY_MS = 5000;
const REFUSED = ["You are not signed in", "Sign in again on this site."];

/** @type {Login | undefined} */
let wanted;

export function followLogins() {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.type !== "clock-login") return;
    const user = String(data.user ?? "") || undefined;
    if (!wanted || lockout || user !== userId) logIn({ user, clockUser: data.clockUser });
  });
  // The back-forward cache may show this page again, to someone else.
  addEventListener("pagehide", () => {
    wanted = undefined;
    lockOut("Signing in…");
  });
  addEventListener("pageshow", ({ persisted }) => persisted && askWhoPlays());
  askWhoPlays();
}

function askWhoPlays() {
  const { user, clockUser, login } = Object.fromEntries(link);
  if (!login) return logIn({ user, clockUser });
  parent.postMessage({ type: "clock-login-request" }, "*");
  setTimeout(() => wanted || lockOut("This site has not said who is playing"), RETRY_MS);
}

/** @param {Login} login */
async function logIn(login) {
  const isRetry = wanted === login;
  wanted = login;
  if (!isRetry) await lockOut("Signing in…");
  const { next, trouble } = await openFor(login);
  if (wanted !== login) return next?.close();
  if (next) return switchTo(next, login.user).then(offerMerge);
  await lockOut(...trouble);
  setTimeout(() => wanted === login && logIn(login), RETRY_MS);
}

/** @param {Login} login */
async function openFor(login) {
  if (!login.user) return { next: await open() };
  let isAccepted = false;
  let isRefused = false;
  const onRefusal = () => {
    isRefused = true;
    if (isAccepted && wanted === login) lockOut(...REFUSED);
  };
  /** @type {typeof fetch} */
  const send = async (url, request) => {
    const answer = await fetch(url, request);
    isAccepted ||= answer.ok && "Clock-User" in Object(request?.headers);
    return answer;
  };
  const getToken = () => askForToken(login).then((token) => token ?? onRefusal() ?? "");
  const user = { id: login.user, clockUser: login.clockUser, getToken };
  const next = await open({ user, fetch: send }).catch((error) => console.error(error));
  next?.subscribe(({ error }) => error?.reason === "wrong_user" && onRefusal());
  await next?.refresh();
  if (next && isAccepted) return { next };
  await next?.close();
  if (isRefused || !next) return { trouble: REFUSED };
  return { trouble: ["The game cannot be reached", "It will start as soon as it can."] };
}

/** @type {(login: Login) => Promise<string | undefined>} Nothing if that user is not logged in. */
function askForToken({ user }) {
  return new Promise((resolve) => {
    addEventListener("message", function onMessage({ source, data }) {
      if (source !== parent || data?.type !== "clock-token" || (data.user ?? user) !== user) return;
      removeEventListener("message", onMessage);
      resolve(data.refused ? undefined : data.token || "");
    });
    parent.postMessage({ type: "clock-token-request", user }, "*");
  });
}

/** Offers a signed-in user the record that a guest has left in this frame. */
async function offerMerge() {
  const user = client;
  if (!userId || !(await user.hasGuest())) return;
  const guest = await open();
  const name = playersName(guest.token);
  const days = guest.streak.current;
  await guest.close();
  const declined = `declined:${playersName()}:${name}`;
  if (user !== client || setting(declined)) return;
  notify("merge", {
    text: `A guest here has ${days ? `a ${days}-day streak` : "played"}. Was that you?`,
    label: "Add to mine",
    action: () => merge(name),
    closeLabel: "No",
    holds: () => user === client && !setting(declined),
    onClose: () => choose(declined, true),
  });
}

/** @param {string} guestsName */
async function merge(guestsName) {
  const user = client;
  const holds = () => user === client;
  notify("merge", { text: "Adding…", holds });
  try {
    const isMerged = await user.mergeGuest();
    if (!holds()) return;
    forgetPlayer(guestsName, isMerged);
    notify("merge", {
      text: isMerged ? "That record is now yours." : "That record has gone.",
      holds,
    });
    const play = isMerged && (user.plays().find(({ game }) => game.furthest) ?? user.saved());
    if (play) resume(play.id);
  } catch (error) {
    const text = `Nothing was added. ${explain(error)}`;
    notify("merge", { text, holds, label: "Try again", action: () => merge(guestsName) });
  }
}
