// On a first visit, asks for a player now, so that the answer comes while the modules are loading.

try {
  const api = document.querySelector("meta[name=clock-api]");
  const isUser = /[?&](user|login)=/.test(location.search);
  if (api && !isUser && Object.keys(localStorage).every((key) => key.indexOf("clock") !== 0)) {
    const signingUp = fetch(`${api.getAttribute("content")}/v1/players`, { method: "POST" });
    Object.assign(window, { signingUp: signingUp.catch(() => undefined) });
  }
} catch (_blockedStorage) {
  // The client will ask for the player itself.
}
