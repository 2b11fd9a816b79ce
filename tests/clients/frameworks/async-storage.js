// Stands in for React Native's AsyncStorage, which needs a phone.

const items = new Map();

export default {
  getAllKeys: async () => [...items.keys()],
  getItem: async (key) => items.get(key) ?? null,
  setItem: async (key, value) => void items.set(key, value),
  removeItem: async (key) => void items.delete(key),
};
