module.exports = (api) => ({
  presets: [
    api.env("test")
      ? ["@babel/preset-env", { targets: { node: "current" } }]
      : "module:@react-native/babel-preset",
  ],
});
