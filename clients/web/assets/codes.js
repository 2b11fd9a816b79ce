// The part of the record dialog that changes who plays here: codes, signing out and deleting.

import { client, forgetPlayer, playersName, userId } from "./device.js";
import { byId, copy, keepingFocus, write } from "./dom.js";
import { explain, notify, wasMerged } from "./notice-events.js";
import { current, NEW_GAME, newGame, resume } from "./table.js";

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("record"));

export function resetCodes() {
  for (const id of ["deleting", "signing-out"]) byId(id).removeAttribute("open");
  for (const id of ["switching", "discard"]) byId(id).hidden = true;
  for (const id of ["copy-status", "code-status", "sign-out-status", "delete-status"])
    write(id, "");
  byId("other-code").value = "";
}

export function drawCodes() {
  // A code that was merged elsewhere opens no record, and cannot delete one.
  const code = wasMerged() ? undefined : client.token;
  byId("codes").hidden = Boolean(userId);
  byId("moved").hidden = !wasMerged();
  for (const id of ["own-code", "needs-code", "deleting"]) byId(id).hidden = !code;
  // A user signs out on the site that has the login, or a reload would sign them in again.
  const hasSomethingToErase = Boolean(client.token) || Boolean(client.saved());
  byId("signing-out").hidden = Boolean(userId) || !hasSomethingToErase;
  if (byId("code").value !== (code ?? "")) byId("code").value = code ?? "";
}

/**
 * Writes under the button that was pressed, and scrolls there.
 * @type {(id: string, text: string) => void}
 */
function answer(id, text) {
  write(id, text);
  byId(id).scrollIntoView({ block: "nearest" });
}

/** Codes are in lower case, whatever a keyboard or a paste has done to them. */
function typedCode() {
  return byId("other-code")
    .value.replace(/[^0-9a-z]/gi, "")
    .toLowerCase();
}

async function checkCode() {
  const code = typedCode();
  byId("switching").hidden = true;
  if (code === client.token && !wasMerged())
    return answer("code-status", "That is this device’s own code.");
  answer("code-status", "Checking…");
  const refusal = await client.checkToken(code).then(() => "", sayWhy);
  if (code !== typedCode()) return; // the field has been edited meanwhile
  answer("code-status", refusal);
  if (refusal) return;
  if (!client.token || wasMerged()) return switchCode(wasMerged());
  byId("switching").hidden = false;
  byId("switching").scrollIntoView({ block: "nearest" });
}

/** @param {boolean} merge */
async function switchCode(merge) {
  keepingFocus(() => {
    byId("switching").hidden = true;
  });
  answer("code-status", "Switching…");
  try {
    await leaving(() => client.useToken(typedCode(), { merge }), merge);
  } catch (error) {
    return answer("code-status", sayWhy(error));
  }
  byId("other-code").value = "";
  answer("code-status", `This device now shares that record${merge ? ", with yours added" : ""}.`);
  const play = client.saved();
  if (play) resume(play.id);
  else newGame();
}

/** @param {any} error */
function sayWhy(error) {
  if (error.reason === "merged") return "That record has moved to another code.";
  return error.reason ? "No record has that code. Check it." : explain(error);
}

/** @type {(leave: () => Promise<unknown>, isMerged?: boolean) => Promise<void>} */
async function leaving(leave, isMerged) {
  const name = playersName();
  await leave();
  forgetPlayer(name, isMerged);
}

/** @param {boolean} discard */
async function signOut(discard) {
  answer("sign-out-status", "Signing out…");
  try {
    await leaving(() => client.signOut({ discard }));
  } catch (error) {
    answer("sign-out-status", explain(error));
    byId("discard").hidden = false;
    return byId("discard").scrollIntoView({ block: "nearest" });
  }
  closeAndSay("You are signed out of this device.");
}

async function deleteRecord() {
  answer("delete-status", "Deleting…");
  try {
    await leaving(() => client.deletePlayer());
  } catch (error) {
    if (wasMerged()) return answer("code-status", "Nothing was deleted.");
    return answer("delete-status", explain(error));
  }
  closeAndSay("Your record is deleted.");
}

/** @param {string} text */
function closeAndSay(text) {
  dialog.close();
  notify("record", { text, holds: () => !current(), ...NEW_GAME });
}

byId("copy-code").onclick = async () => {
  byId("code").select();
  answer("copy-status", (await copy(byId("code").value)) ? "Copied." : "Copy the selected code.");
};
for (const id of ["signing-out", "deleting"]) {
  byId(id).ontoggle = () => {
    if (byId(id).hasAttribute("open")) byId(id).scrollIntoView({ block: "end" });
  };
}
// No form is used, since a sandboxed frame may forbid forms.
byId("switch").onclick = checkCode;
byId("other-code").onkeydown = ({ key }) => {
  if (key === "Enter") checkCode();
};
byId("other-code").oninput = () => {
  byId("switching").hidden = true; // the question was about another code
  write("code-status", "");
};
byId("confirm-merge").onclick = () => switchCode(true);
byId("confirm-switch").onclick = () => switchCode(false);
byId("sign-out").onclick = () => signOut(false);
byId("discard").onclick = () => signOut(true);
byId("delete-record").onclick = deleteRecord;
