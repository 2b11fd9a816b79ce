// Mounts each of the guide's components on one play, in a real browser.

import { openClient } from "clock-solitaire-client";
import localforage from "localforage";
import { createPinia, defineStore } from "pinia";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { mount } from "svelte";
import { createApp, ref } from "vue";
import SvelteTable from "./svelte-table.js";
import { Table, useLogin } from "./table.jsx";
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

/** Renders the guide's login hook for that user, and notes whose client each render was given. */
window.logIn = (url, id) => {
  window.root ??= createRoot(holder());
  window.root.render(createElement(Session, { url, id }));
};
window.renders = [];
const owners = new Map();
const getToken = () => "unused";

function Session({ url, id }) {
  const client = useLogin(url, id, getToken);
  if (client && !owners.has(client)) owners.set(client, id);
  if (client) window.renders.push(`${id} has ${owners.get(client)}`);
  return null;
}
