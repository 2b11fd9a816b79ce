// In a frame, follows the parent's login. A user's games are shown only once the service has
// accepted a token for that user.

import { link, lockOut, lockout, open, switchTo, userId } from "./device.js";
import { askAboutGuest } from "./guest.js";

/**
 * @import {Client} from "../../javascript/src/public.js"
 * @typedef {{user?: string, clockUser?: string}} Login With no user, the player is a guest.
 */

const RETRY_MS = 5000;
const NOT_SIGNED_IN = ["You are not signed in", "Sign in again on this site."];
const OUT_OF_REACH = ["The game cannot be reached", "It will start as soon as it can."];
const USER_IN_ADDRESS = [
  "This site cannot sign you in",
  "Its owner must replace “user” in the game’s address with “login=parent”.",
];

/**
 * The login that the parent last told of.
 * @type {Login | undefined}
 */
let wanted;

export function followLogins() {
  // Playing as a guest would put this person's games in the wrong record.
  if (link.has("user")) return lockOut(...USER_IN_ADDRESS);

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.type !== "clock-login") return;
    const id = String(data.user ?? "");
    const user = id === "" ? undefined : id;
    const isPlayingAlready = wanted && !lockout && user === userId;
    if (!isPlayingAlready) logIn({ user, clockUser: data.clockUser });
  });
  // The back-forward cache may show this page again, to someone else.
  addEventListener("pagehide", () => {
    wanted = undefined;
    lockOut("Signing in…");
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) askWhoPlays();
  });
  askWhoPlays();
}

function askWhoPlays() {
  parent.postMessage({ type: "clock-login-request" }, "*");
  setTimeout(() => {
    if (!wanted) lockOut("This site has not said who is playing");
  }, RETRY_MS);
}

/** @param {Login} login */
async function logIn(login) {
  const isRetry = wanted === login;
  wanted = login;
  if (!isRetry) await lockOut("Signing in…");
  const { next, trouble = [] } = await openFor(login);
  if (wanted !== login) {
    await next?.close();
  } else if (next) {
    switchTo(next, login.user);
    await askAboutGuest();
  } else {
    await lockOut(...trouble);
    setTimeout(() => {
      if (wanted === login) logIn(login);
    }, RETRY_MS);
  }
}

/** @type {(login: Login) => Promise<{next?: Client, trouble?: string[]}>} */
async function openFor(login) {
  if (!login.user) return { next: await open() };
  let isAccepted = false;
  let isRefused = false;

  function noteRefusal() {
    isRefused = true;
    if (isAccepted && wanted === login) lockOut(...NOT_SIGNED_IN);
  }

  /**
   * @param {RequestInfo | URL} url
   * @param {RequestInit} [request]
   */
  async function send(url, request) {
    const answer = await fetch(url, request);
    const isUsersRequest = "Clock-User" in Object(request?.headers);
    if (isUsersRequest && answer.ok) isAccepted = true;
    return answer;
  }

  /** An empty token tells the client that there is none. */
  async function getToken() {
    if (wanted !== login) return ""; // this client is only sending its last moves
    const { token = "", refused } = await askForToken(login);
    if (refused) noteRefusal();
    return refused ? "" : token;
  }

  const user = { id: login.user, clockUser: login.clockUser, getToken };
  const next = await open({ user, fetch: send }).catch((error) => console.error(error));
  if (!next) return { trouble: NOT_SIGNED_IN };
  next.subscribe(({ error }) => {
    if (error?.reason === "wrong_user") noteRefusal();
  });
  await next.refresh();
  if (isAccepted) return { next };
  await next.close();
  return { trouble: isRefused ? NOT_SIGNED_IN : OUT_OF_REACH };
}

/** @type {(login: Login) => Promise<{token?: string, refused?: boolean}>} */
function askForToken({ user }) {
  return new Promise((resolve) => {
    addEventListener("message", function onMessage({ source, data }) {
      if (source !== parent || data?.type !== "clock-token") return;
      const isForAnotherUser = String(data.user ?? user) !== user;
      if (isForAnotherUser) return;
      removeEventListener("message", onMessage);
      resolve(data);
    });
    parent.postMessage({ type: "clock-token-request", user }, "*");
  });
}
