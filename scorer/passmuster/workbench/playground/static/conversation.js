// The request behind the response: a list of turns, or a provider's whole request as JSON.

import { $, fill, h, notify, parseExact, textOf } from "./page.js";

const ROLES = ["system", "user", "assistant", "tool"];

/** Undefined while there is none. Throws for JSON that is not a request. */
export function readConversation() {
  if ($("is-request").checked) return readRequest();
  const turns = [...$("turns").children].map((turn) => ({
    role: turn.querySelector("select").value,
    content: textOf(turn.querySelector("textarea")),
  }));
  const messages = turns.filter((turn) => turn.content);
  return messages.length ? { messages } : undefined;
}

function readRequest() {
  if (!$("request").value.trim()) return undefined;
  try {
    const given = parseExact($("request").value);
    if (Array.isArray(given)) return { messages: given };
    if (given?.constructor === Object) return given;
  } catch {
    // The message below covers this too.
  }
  throw new Error("The conversation must be a JSON object, or a JSON list of messages.");
}

/** Whether the list of turns can show all that the request holds. */
function isPlain({ messages, ...rest }) {
  const plain = (turn) => ROLES.includes(turn?.role) && typeof turn.content === "string" && Object.keys(turn).length === 2;
  return !Object.keys(rest).length && Array.isArray(messages) && messages.every(plain);
}

export function writeConversation(request, asJson = Boolean(request) && !isPlain(request)) {
  $("is-request").checked = asJson;
  $("request").hidden = !asJson;
  $("turns").hidden = $("add-turn").hidden = asJson;
  $("request").value = asJson && request ? JSON.stringify(request, null, 2) : "";
  $("turns").replaceChildren(...(asJson ? [] : (request?.messages ?? []).map(turnOf)));
  $("conversation").open ||= Boolean(request);
}

function turnOf({ role, content }) {
  const roles = ROLES.map((name) => h("option", { selected: name === role }, name));
  const remove = () => {
    turn.remove();
    $("turns").dispatchEvent(new Event("input", { bubbles: true }));
  };
  const turn = h(
    "li",
    { className: "turn" },
    h("select", { ariaLabel: "Role" }, roles),
    fill(h("textarea", { rows: 1, dir: "auto", ariaLabel: "Message" }), content),
    h("button", { className: "quiet", onclick: remove }, "Remove"),
  );
  return turn;
}

$("add-turn").onclick = () => {
  const role = $("turns").lastChild?.querySelector("select").value === "user" ? "assistant" : "user";
  $("turns").appendChild(turnOf({ role, content: "" })).querySelector("textarea").focus();
};

$("is-request").addEventListener("input", () => {
  const asJson = $("is-request").checked;
  $("is-request").checked = !asJson;
  try {
    const request = readConversation();
    if (!asJson && request && !isPlain(request)) throw new Error("This request holds more than turns of text, so it stays JSON.");
    writeConversation(request, asJson);
  } catch (error) {
    notify("error", error.message);
  }
});
