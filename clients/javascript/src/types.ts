// The client's internal types. A change to any but the first three is a new storage format.

import type { ClockApi, Daily, Deal, Game, Player as PlayerRecord, Turn } from "./api.js";
import type { ConnectionStatus } from "./connection.js";
import type { Player } from "./player.js";
import type { SharedStorage } from "./storage.js";

/** What the parts of one client share. */
export interface Parts {
  api: ClockApi;
  status: ConnectionStatus;
  shared: SharedStorage;
  player: Player;
}

/** An answer about a game, which has yet to be taken in. */
export interface News {
  /** What the device knew when it asked. */
  asked: { epoch: number; version: number };
  /** Left out if the service has no such game. */
  game?: Game;
  refused?: MoveRequest;
  /** Whether the refused request is sure never to have been applied. */
  wasSentOnce?: boolean;
}

/** A guest or a user. Each has saved data of their own, under this name. */
export interface Identity {
  name: string;
  makePlayer(shared: SharedStorage, status: ConnectionStatus): Player;
}

/** One play, as the device holds it. */
export interface State {
  id: string;
  setup: Setup;
  served: Served;
  /** Each tab changes only its own totals, so two tabs' taps add up and are never counted twice. */
  tabs: Record<string, Totals>;
  /** The furthest move that a tap has reached. */
  furthest: number;
  /** The pile that was guessed for each move. */
  guesses: Record<number, number>;
  /** At most one of these can be applied, since each names the served version. */
  requests: MoveRequest[];
  hold?: Hold;
  /** When the play was last opened or tapped, in ms since 1970. */
  playedAt: number;
  /** When the play was last tapped, or 0. */
  tappedAt: number;
}

/** What is fixed when a game is dealt. */
export interface Setup {
  /** Every card that the game turns, in order. */
  cards: string[];
  /** The deal that gives those cards, if it is known. */
  deal?: Deal;
  /** Whether the seed was drawn by chance, so that the game counts in the player's tally. */
  isByChance?: boolean;
  /** In ms since 1970, by the service's clock. */
  dealtAt: number;
  /** Higher for each later deal on this device. */
  order: number;
  /** The player whom the game counts for. */
  owner?: string;
  title?: string;
}

/** The service's latest copy of the game, and how the device's taps relate to that copy. */
export interface Served {
  /** The piles are left out, since they follow from the cards. */
  game: Omit<Game, "piles">;
  /** "device" if the service has no copy yet, and "own" if it answered one of our own moves. */
  source: "device" | "heard" | "own";
  /** Goes up when the game is lost, or its version runs backwards, as after a restore. */
  epoch: number;
  /** The furthest move that the service is known to have seen. */
  reached: number;
  /** The device's position and playing time are these offsets plus the totals of its taps. */
  positionOffset: number;
  msOffset: number;
  confirmedTaps: number;
  gone?: boolean;
  /** How many taps the device had made when another device overtook it. */
  overtakenAt?: number;
}

export interface Totals {
  taps: number;
  /** Turns minus undos. */
  steps: number;
  ms: number;
}

/** A request is saved before it is sent, and never changes. */
export interface MoveRequest {
  key: string;
  epoch: number;
  version: number;
  verb: "turn" | "undo";
  body: Turn;
  /** The move count, and the number of confirmed taps, once the request has been applied. */
  to: number;
  confirmedTaps: number;
}

/** One tab asks the others to send nothing for `ms`, from the time `at`. */
export interface Hold {
  tab: string;
  /** Higher for each later hold. */
  n: number;
  at: number;
  ms: number;
}

/** The player's data. Of two copies of a slot, the copy that was written later stands. */
export type Slots = Record<string, { at: number; value: unknown }>;

export interface TokenSlot {
  /** The working token with the lowest rank is the player. */
  rank: number;
  /** A token is set aside after a 401. */
  state: "kept" | "aside";
}

export interface TodaySlot {
  daily: Daily;
  /** How far the service's clock is ahead of the device's. */
  aheadMs: number;
}

export interface RecordSlot {
  owner: string;
  player: PlayerRecord;
}

/** A daily that this device finished and delivered. It outlasts its play, to repair a lost record. */
export interface DailySlot {
  owner: string;
  date: string;
  dealtAt: number;
  ms: number;
  /** A pile, or 0, for each move. */
  guesses: number[];
}
