// What people did and what the service was told, kept apart from the client, and the two rules that
// are checked against it. docs/front-ends.md states the rules, and lists every limit excused here.

import assert from "node:assert/strict";

const cardsOf = (play) => [...play.moves, ...play.upcoming].map((move) => move.card).join();
/** Guesses are drawn by chance, so they tell one person's daily from another's. */
const guessesOf = (play) => [...play.moves, ...play.upcoming].map((move) => move.guess ?? 0).join();
export const lengthOf = (play) => play.moves.length + play.upcoming.length;

function isBehind(a, b) {
  if (a.furthest !== b.furthest) return a.furthest < b.furthest;
  return a.version < b.version;
}

export class Ledger {
  /** The taps and the dailies that a device has saved, and that the service has yet to get. */
  owed = new Set();
  /** For each result's guesses, the players in whose records it may be. */
  results = new Map();
  faults = [];
  /** For each device, every copy of a game that the service held when the device asked. */
  #held = new Map();

  /** `place` is a device and the user, if any, whose part of its storage holds the play. */
  noteSaved(place, play, { furthest, version, waiting }) {
    const copy = { cards: cardsOf(play), furthest, version: version + waiting };
    const debt = { ...place, ...copy, id: play.id, guest: play.owner };
    const held = this.#held.get(place.device) ?? [];
    if (!held.some((each) => this.#pays(each, debt))) this.owed.add(debt);
  }

  /** Call it after the service has answered a device, whether or not the answer arrives. */
  noteAnswer(device, game) {
    const held = { cards: game.turned.join(), furthest: game.furthest, version: game.version };
    this.#held.set(device, [...(this.#held.get(device) ?? []), held]);
    for (const debt of this.owed) {
      if (debt.device === device && this.#pays(held, debt)) this.owed.delete(debt);
    }
  }

  /** Rule 1 lets a discard, a cleared storage and a deletion erase what is owed. */
  excuse(isExcused) {
    for (const debt of this.owed) if (isExcused(debt)) this.owed.delete(debt);
  }

  /** Rule 2. A device has sent the end of a game that counts for that player. */
  noteResult(device, player, guesses) {
    const result = this.results.get(guesses) ?? { players: new Set(), confirmedOn: new Set() };
    this.results.set(guesses, result);
    // Limit: a result whose reply was lost can also reach a second person.
    const isSentAgain = result.confirmedOn.has(device);
    if (isSentAgain && !result.players.has(player) && !result.isDeletionUndone) {
      this.faults.push(`A result of [${[...result.players]}] was sent again for ${player}.`);
    }
    result.players.add(player);
  }

  /** Rule 2 erases a refused guest's delivered results, even one with an undo that is waiting. */
  noteRefusedMerge(device, guest) {
    const held = this.#held.get(device) ?? [];
    const isEnd = (copy) => copy.furthest === copy.cards.split(",").length;
    const wasDelivered = (debt) => held.some((copy) => copy.cards === debt.cards && isEnd(copy));
    this.excuse((debt) => debt.device === device && debt.guest === guest && wasDelivered(debt));
  }

  noteShown(device, play) {
    // `gone` says why a tap in someone else's game was not delivered.
    const isExplained = play.gone && device.openedById.has(cardsOf(play));
    if (isExplained) this.excuse((debt) => debt.device === device && debt.id === play.id);
    const isConfirmed = play.game.furthest === lengthOf(play) && play.game.waiting === 0;
    if (isConfirmed && !play.gone) this.results.get(guessesOf(play))?.confirmedOn.add(device);
  }

  noteMerge(guest, player) {
    for (const { players } of this.results.values()) if (players.has(guest)) players.add(player);
  }

  noteDeletion(player) {
    for (const result of this.results.values()) {
      if (!result.players.has(player)) continue;
      if (result.isMergeUndone) result.players.delete(player);
      else result.players.clear();
      result.wasDeleted = true;
    }
  }

  /** Limit: a restore undoes later deletions and merges. */
  noteRestore() {
    for (const result of this.results.values()) {
      if (result.wasDeleted) result.isDeletionUndone = true;
      if (result.players.size > 1) result.isMergeUndone = true;
    }
  }

  /** `clients` has, for each device, a new client for its guest and for each user. */
  check(clients) {
    assert.deepEqual(this.faults, []);
    for (const debt of this.owed) {
      const isExplained = clients.get(debt.device).some((client) => this.#explains(client, debt));
      const what = `${debt.id} at move ${debt.furthest}, version ${debt.version}`;
      assert.ok(isExplained, `The service never got ${what}, and nothing says why.`);
    }
  }

  #pays(held, debt) {
    return held.cards === debt.cards && !isBehind(held, debt);
  }

  #explains(client, debt) {
    const plays = client.plays().filter((play) => cardsOf(play) === debt.cards);
    return plays.some((play) => {
      if (play.gone) return debt.device.openedById.has(debt.cards);
      return Boolean(client.error) && client.waiting > 0;
    });
  }
}
