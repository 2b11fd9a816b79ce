// Compiles the guide's Vue and Svelte components to JavaScript.

import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "svelte/compiler";
import { compileScript, parse } from "vue/compiler-sfc";

const { descriptor } = parse(readFileSync("Table.vue", "utf8"));
writeFileSync("vue-table.js", compileScript(descriptor, { id: "a", inlineTemplate: true }).content);
writeFileSync("svelte-table.js", compile(readFileSync("Table.svelte", "utf8"), {}).js.code);
