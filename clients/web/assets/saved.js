// What the browser remembers. Storage can be blocked or full, and the game must play without it.

/** @param {() => Storage} storage */
function shelf(storage) {
  /** @type {Map<string, any>} */
  const unsaved = new Map();
  return {
    /** @param {string} name */
    get(name) {
      try {
        return JSON.parse(storage().getItem(`clock:${name}`) ?? "null") ?? unsaved.get(name);
      } catch {
        return unsaved.get(name);
      }
    },
    /** @type {(name: string, value: unknown) => void} An undefined value is forgotten. */
    set(name, value) {
      try {
        if (value === undefined) storage().removeItem(`clock:${name}`);
        else storage().setItem(`clock:${name}`, JSON.stringify(value));
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

export const onDevice = shelf(() => localStorage);
export const inTab = shelf(() => sessionStorage);
