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
export function useLogin(url: string, id?: User["id"] | null, getToken?: User["getToken"], options?: LoginOptions): Client | undefined;
/**
 * Returns the client's state, and renders the component again after each change to it.
 * @param {Client} client
 * @returns {ClientState}
 */
export function useClient(client: Client): ClientState;
/**
 * Returns the play's game, and renders the component again after each change to it.
 * @param {Play} play
 * @returns {LiveGame}
 */
export function useGame(play: Play): LiveGame;
export type LoginOptions = Pick<ClientOptions, "storage" | "fetch"> & Pick<User, "clockUser">;
import type { User } from "./public.js";
import type { Client } from "./public.js";
import type { ClientState } from "./public.js";
import type { Play } from "./public.js";
import type { LiveGame } from "./public.js";
import type { ClientOptions } from "./public.js";
