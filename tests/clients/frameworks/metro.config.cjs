module.exports = {
  cacheStores: [],
  maxWorkers: 1,
  resolver: {
    useWatchman: false,
    resolveRequest: (context, name, platform) =>
      name.startsWith("@react-native-async-storage")
        ? { type: "sourceFile", filePath: `${__dirname}/async-storage.js` }
        : context.resolveRequest(context, name, platform),
  },
};
