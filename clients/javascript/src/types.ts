// The client's internal types. All but the first are saved, so only optional fields may be added.

import type { ClockApi, Deal, Game, Progress } from "./api.js";
import type { ConnectionStatus } from "./connection.js";
import type { SavedGames } from "./games.js";
import type { Identity } from "./identity.js";
import type { SharedStorage } from "./storage.js";
import type { ServiceTime } from "./time.js";

/** What the parts of one client share. */
export interface Parts {
  api: ClockApi;
  status: ConnectionStatus;
  store: SharedStorage;
  time: ServiceTime;
  identity: Identity;
  games: SavedGames;
}

/** One play, as the device holds it. */
export interface State {
  id: string;
  /** A guest's token, or "user". It is left out if the play was saved before there was a player. */
  owner?: string;
  title?: string;
  /** Every card that the game turns, in order. */
  cards: string[];
  /** The deal that gives those cards, if it is known. */
  deal?: Deal;
  /** Whether the game adds to its owner's record when it is dealt with `dealt_at` and finished. */
  counts: boolean;
  /** Whether test mode rigged the game, or it is someone else's and was opened by its id. */
  isUnsafeToDeal?: boolean;
  /** Whether an earlier answer of the service than `served` had the game's end. */
  wasEndServed?: boolean;
  /** In ms since 1970, by the service's clock. The other times are by the device's clock. */
  dealtAt: number;
  /** When the play was last opened or tapped. */
  playedAt: number;
  /** When the play was last tapped, or 0. */
  tappedAt: number;
  /** When a tap on this device first ended the game, or 0. */
  endedAt: number;
  copy: Copy;
  served: Served;
  /** The version that the device took from another device, in place of its own taps. */
  overtakenAt?: number;
}

/** The device's copy of a game, as `putProgress` takes it. */
export type Copy = Required<Progress>;

/** What the device last learned of the service's copy. */
export interface Served {
  status: "undealt" | "dealt" | "gone";
  /** The piles are left out, since they follow from the cards. */
  game: Omit<Game, "piles">;
  /** When the device learned it. Each change has a later time than the one before. */
  at: number;
}

/** A saved value other than a play. Of two copies, the one that was written later stands. */
export interface Slot {
  at: number;
  value: unknown;
}

/** A guest's token that this device has held. */
export interface SavedToken {
  token: string;
  /** When the token took its role. */
  since: number;
  /**
   * The oldest "own" or "migrated" token is the player's, and every other is merged into that player.
   * A "migrated" token comes from an earlier release, and the service has yet to accept it.
   * A "merging" guest's merge has had no answer. A "merged" guest's merge is repeated for 60 days.
   */
  role: "own" | "migrated" | "merging" | "merged";
}
