// Answers that a provider gave. Each is kept under what was asked, and is shown only while the page asks the same.

import { $, call } from "./page.js";

const ANSWER_FIELDS = ["output", "response", "model", "latency_ms", "cost_usd", "precomputed"];

export const questionPart = (fields) => Object.fromEntries(Object.entries(fields).filter(([name]) => !ANSWER_FIELDS.includes(name)));

export class Answers {
  /** With `continues`, the input's conversation is sent before the prompt. */
  constructor({ continues }) {
    Object.assign(this, { continues, fetched: new Map() });
  }

  /** All that decides what would be sent for these fields. */
  key({ question, context, reference, vars, request }) {
    const prompt = $("prompt").value;
    const used = Object.entries({ question, context, reference, ...vars }).filter(([name]) => prompt.includes(name));
    return JSON.stringify([$("provider").value, prompt, used, request]);
  }

  /** The `text` and the `fields` of the answer, if one was fetched. `row` tells apart inputs that ask the same. */
  get(fields, row = "") {
    return this.fetched.get(row + this.key(fields));
  }

  /** `draft` has the assertions on the page, which may mask or refuse the prompt. */
  async fetch(draft, fields, row = "") {
    if (!$("provider").value || !($("prompt").value.trim() || (this.continues && fields.request))) {
      $("asking").open = true;
      throw new Error($("provider").value ? "Write a prompt first." : $("no-providers").textContent);
    }
    const key = row + this.key(fields);
    const asked = { ...draft, provider: $("provider").value, prompt: $("prompt").value, input: fields, continues: this.continues };
    this.fetched.delete(key);
    this.fetched.set(key, await call("ask", asked));
  }
}
