/** A storage that keeps its items in that map. */
export function mapStorage(items = new Map()) {
  return {
    getAllKeys: () => [...items.keys()],
    getItem: (key) => items.get(key),
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}
