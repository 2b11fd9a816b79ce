// Mounts each of the guide's components on one play, in a real browser.

import { openClient } from "clock-solitaire-client";
import { useLogin } from "clock-solitaire-client/react";
import localforage from "localforage";
import { createPinia, defineStore } from "pinia";
import { createElement, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { mount } from "svelte";
import { createApp, ref } from "vue";
import SvelteTable from "./svelte-table.js";
import { Streak, Table } from "./table.jsx";
import VueTable from "./vue-table.js";

const holder = () => document.body.appendChild(document.createElement("div"));

window.start = async (url, usesLocalForage) => {
  const client = await openClient(usesLocalForage ? { url, storage: localforage } : { url });
  const store = defineStore("clock", { state: () => ({ client, play: null }) })(createPinia());
  store.$patch({ play: await ref(client).value.resume() });
  store.$patch({ play: store.play ?? (await store.client.newGame()) });
  const play = ref(store.play).value;
  window.firstCard = [...play.moves, ...play.upcoming][0].card; // these read private fields
  createRoot(holder()).render(createElement(Table, { play, client }));
  createApp(VueTable, { play }).mount(holder());
  mount(SvelteTable, { target: holder(), props: { play, client } });
  window.client = client;
};

/** Renders the login hook for that user, and notes whose client each render was given. */
window.logIn = (url, id) => {
  window.root ??= createRoot(holder());
  window.root.render(createElement(StrictMode, null, createElement(Session, { url, id })));
};
window.renders = [];
window.owners = new Map();

function Session({ url, id }) {
  const client = useLogin(url, id, () => "unused", { storage: null });
  if (client && !window.owners.has(client)) window.owners.set(client, id);
  if (client) window.renders.push(`${id} has ${window.owners.get(client)}`);
  return null;
}

window.showStreak = (url) => createRoot(holder()).render(createElement(Streak, { url }));
