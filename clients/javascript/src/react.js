// Hooks for React and React Native. They also work when a component is rendered on a server.

import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import { openClient } from "./client.js";

/**
 * @import {Client, ClientOptions, ClientState, LiveGame, Play, User} from "./public.js"
 * @typedef {Pick<ClientOptions, "storage" | "fetch"> & Pick<User, "clockUser">} LoginOptions
 */

/**
 * Returns the client of the user with that id or, with no id, the guest's. It returns undefined
 * while the client opens, so one person's client is never returned for the next person.
 * @param {string} url
 * @param {User["id"] | null} [id]
 * @param {User["getToken"]} [getToken]
 * @param {LoginOptions} [options]
 * @returns {Client | undefined}
 */
export function useLogin(url, id, getToken, options) {
  const userId = id === "" || id === null ? undefined : id;
  const clockUser = options?.clockUser;
  const login = JSON.stringify([url, userId, clockUser]);
  /** @type {ReturnType<typeof useState<{login: string, client?: Client, error?: unknown}>>} */
  const [opened, setOpened] = useState();

  // A function or an object that is written inline is new at each render, and must not reopen.
  const latest = useRef({ getToken, options });
  useEffect(() => {
    latest.current = { getToken, options };
  });

  useEffect(() => {
    let isCurrent = true;
    const { storage, fetch } = latest.current.options ?? {};
    /** @type {User["getToken"]} */
    const getLatestToken = (user) => latest.current.getToken?.(user) ?? "";
    const user =
      userId === undefined ? undefined : { id: userId, clockUser, getToken: getLatestToken };
    const opening = openClient({ url, storage, fetch, user });
    opening.then(
      (client) => isCurrent && setOpened({ login, client }),
      (error) => isCurrent && setOpened({ login, error }),
    );
    return () => {
      isCurrent = false;
      setOpened(undefined);
      opening.then((client) => client.close()).catch(() => {});
    };
  }, [url, userId, clockUser, login]);

  if (opened?.login !== login) return undefined;
  if (opened.error) throw opened.error; // for an error boundary
  return opened.client;
}

/**
 * Returns the client's state, and renders the component again after each change to it.
 * @param {Client} client
 * @returns {ClientState}
 */
export function useClient(client) {
  const getState = () => client.state;
  return useSyncExternalStore(client.subscribe, getState, getState);
}

/**
 * Returns the play's game, and renders the component again after each change to it.
 * @param {Play} play
 * @returns {LiveGame}
 */
export function useGame(play) {
  const getGame = () => play.game;
  return useSyncExternalStore(play.subscribe, getGame, getGame);
}
