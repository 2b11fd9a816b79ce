// Renders the guide's React component on a server.

import { openClient } from "clock-solitaire-client";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { Table } from "./table.jsx";

const client = await openClient({ url: process.env.SERVICE_URL });
console.log(renderToString(createElement(Table, { play: await client.newGame(), client })));
