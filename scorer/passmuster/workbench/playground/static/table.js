// An attached file of responses, with a result for each row and assertion.

import { Answers, questionPart } from "./answers.js";
import { hasAnswer } from "./inputs.js";
import { $, badge, base64, call, h, notify, parseExact, reporting, shorten, tally } from "./page.js";
import { explain } from "./rows.js";

const MOST_MIB = 16;
const QUICK_ROWS_A_CALL = 200;
const SLOW_CALLS_AT_ONCE = 4;
// The table is drawn again on each edit, which would take seconds with every row in it.
const ROWS_AT_A_TIME = 50;

export class Table {
  /** `app` has `check(inputs, models)`, `draft()`, `variables()`, `verdicts()` and `inspect(fields)`. */
  constructor(app) {
    // `turn` counts changes, so that work on an older state of the page is dropped.
    Object.assign(this, { app, entries: [], columns: [], turn: 0, mostRows: ROWS_AT_A_TIME, answers: new Answers({ continues: false }) });
    $("attach").onclick = () => $("table-file").click();
    $("table-file").onchange = reporting(() => this.attach($("table-file").files[0]));
    $("run-table").onclick = reporting(() => this.runModels());
    $("ask-table").onclick = reporting(() => this.askForAnswers());
    $("stop-table").onclick = () => (this.stopped = true);
    $("table-filter").onchange = () => this.draw(ROWS_AT_A_TIME);
    $("table-more").onclick = () => this.draw(this.mostRows + ROWS_AT_A_TIME);
  }

  async attach(chosen) {
    $("notice").hidden = true;
    const content = chosen.size <= MOST_MIB * 2 ** 20 && (await base64(chosen));
    $("table-file").value = "";
    if (content === false) throw new Error(`${chosen.name} is larger than the limit of ${MOST_MIB} MiB; use passmuster batch.`);
    Object.assign(this, await this.read({ name: chosen.name, content }));
    if (this.passedOver) notify("", this.passedOver);
    $("table-filter").value = "";
    this.forget();
    this.draw(ROWS_AT_A_TIME);
    await this.refresh();
  }

  /** Columns are matched to the variables in use, so the file is read again when those change. */
  async read(file) {
    const variables = this.app.variables();
    const { rows, problem, passedOver } = await call("read-table", { ...file, variables });
    const entries = parseExact(rows).map(({ fields, ...about }) => ({ ...about, given: fields }));
    return { file, entries, problem, passedOver, readWith: variables.join() };
  }

  /** The row's own answer, or else the one that was fetched for the prompt as it now stands. */
  answered({ line, given }) {
    const fetched = !hasAnswer(given) && this.answers.get(given, line);
    if (!fetched) return { fields: given };
    return { text: fetched.text, fields: { ...fetched.fields, ...questionPart(given) } };
  }

  /** Takes every result off the table, until the next refresh. */
  forget() {
    this.turn++;
    this.stale = true;
    const shown = this.entries.some((entry) => entry.judged || entry.text !== undefined);
    for (const entry of this.entries) Object.assign(entry, { judged: undefined, text: undefined }, this.answered(entry));
    if (shown) this.draw();
  }

  promptChanged() {
    if (this.entries.some((entry) => !entry.error && !hasAnswer(entry.given))) {
      this.forget();
      this.draw();
    }
  }

  /** Runs the checks that cost nothing, if their results are out of date. */
  async refresh() {
    if (!this.file) return;
    if (this.readWith !== this.app.variables().join()) {
      const { file } = this;
      const read = await this.read(file);
      if (file !== this.file) return;
      Object.assign(this, read);
      this.forget();
      this.draw();
    }
    if (!this.stale) return;
    const turn = ++this.turn;
    const ready = this.ready();
    const results = [];
    let reply;
    do {
      const some = ready.slice(results.length, results.length + QUICK_ROWS_A_CALL);
      reply = await this.app.check(some.map((entry) => entry.fields), false);
      if (turn !== this.turn) return;
      results.push(...reply.judged);
    } while (results.length < ready.length);
    ready.forEach((entry, index) => (entry.judged = results[index]));
    this.columns = [...reply.rows, ...reply.implied].filter((column) => column.enabled);
    this.stale = false;
    this.draw();
  }

  ready() {
    return this.entries.filter((entry) => !entry.error && isComplete(entry.fields));
  }

  unanswered() {
    return this.entries.filter((entry) => !entry.error && !isComplete(entry.fields));
  }

  async runModels() {
    await this.refresh();
    await this.slowly(this.ready(), async (entry, current) => {
      const { judged } = await this.app.check([entry.fields], true);
      if (current()) entry.judged = judged[0];
    });
  }

  async askForAnswers() {
    await this.slowly(this.unanswered(), async (entry) => {
      await this.answers.fetch(this.app.draft(), entry.given, entry.line);
      Object.assign(entry, this.answered(entry));
    });
    this.forget();
    await this.refresh();
  }

  /** Works through the entries a few at a time. One that fails says so, and is left to try again. */
  async slowly(entries, work) {
    const { turn } = this;
    $("notice").hidden = true;
    const current = () => turn === this.turn;
    const worker = async () => {
      while (current() && !this.stopped && entries.length) {
        const entry = entries.shift();
        entry.failure = undefined;
        await work(entry, current).catch((error) => notify("fail", `Line ${entry.line}: ${(entry.failure = error.message)}`));
        if (entry.element?.isConnected) entry.element.replaceWith(this.line(entry));
        this.count();
      }
    };
    Object.assign(this, { busy: true, stopped: false });
    this.count();
    await Promise.all(Array.from({ length: SLOW_CALLS_AT_ONCE }, worker));
    this.busy = false;
    this.draw();
  }

  draw(mostRows = this.mostRows) {
    this.mostRows = mostRows;
    const wanted = $("table-filter").value;
    const chosen = this.entries.filter((entry) => !wanted || standing(entry) === wanted);
    const shown = chosen.slice(0, mostRows);
    const titles = ["Line", "Response", "Verdict", ...this.columns.map((column) => column.name)];
    const head = h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title))));
    $("table").replaceChildren(h("table", {}, head, h("tbody", {}, shown.map((entry) => this.line(entry)))));
    Object.assign($("table-more"), { hidden: shown.length === chosen.length, textContent: `Show more (${shown.length} of ${chosen.length} shown)` });
    $("table-filter").hidden = false;
    this.count();
  }

  line(entry) {
    const { line, fields, judged, failure } = entry;
    const problem = problemOf(entry);
    const opener = h("button", { className: "quiet", title: "Open this row above", onclick: () => this.app.inspect(fields) }, line);
    const answer = judged?.answer ?? entry.text ?? fields.output ?? JSON.stringify(fields.response) ?? "";
    const results = this.columns.map(({ name }) => {
      const result = judged?.results[name];
      return h("td", { title: result ? explain(result) : "" }, !problem && badge(result?.outcome ?? "pending"));
    });
    const text = [
      fields.question && h("p", { className: "hint" }, shorten(String(fields.question), 120)),
      problem ? h("p", { className: "message error" }, problem) : shorten(String(answer), 240),
      judged?.masked && h("p", { className: "message redact" }, shorten(judged.masked, 240)),
      failure && h("p", { className: "message error" }, `The last try failed: ${failure}`),
    ];
    const cells = [h("td", {}, opener), h("td", { className: "answer", dir: "auto" }, text), h("td", {}, badge(standing(entry)))];
    return (entry.element = h("tr", {}, cells, results));
  }

  count() {
    const counts = tally(this.entries.map(standing), standings(this.app.verdicts()));
    $("table-counts").textContent = `${this.file.name}: ${counts || "no rows"}`;
    const textContent = `${this.problem}\nTo get answers from a provider instead, write a prompt.`;
    Object.assign($("table-problem"), { hidden: !this.problem || canAsk(), textContent });
    $("run-table").hidden = this.busy || !this.ready().length || !this.columns.some((column) => column.layer > 1);
    $("ask-table").hidden = this.busy || !this.unanswered().length;
    $("stop-table").hidden = !this.busy;
  }
}

// A row at the stage `prompt` is judged without an answer.
const isComplete = (fields) => hasAnswer(fields) || "stage" in fields;

const canAsk = () => Boolean($("prompt").value.trim());

const problemOf = ({ error, judged, fields, lacks }) => error ?? judged?.problem ?? (!isComplete(fields) && !canAsk() && lacks);

export const standings = (verdicts) => [...verdicts, "degraded", "error", "pending"];

function standing(entry) {
  const { verdict = "pending", degraded } = entry.judged ?? {};
  return problemOf(entry) ? "error" : verdict === "allow" && degraded ? "degraded" : verdict;
}
