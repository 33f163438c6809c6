// One assertion on the page: its result, and the form that edits it.

import { asTyped, fields, withCode } from "./forms.js";
import { badge, h, shorten } from "./page.js";

const NOT_IN_FORM = ["type", "config", "calibration"];
const LAYERS = { 1: "Deterministic", 2: "Local model", 3: "Judge" };

export function offerTypes(select, { types }) {
  for (const [layer, label] of Object.entries(LAYERS)) {
    const names = Object.keys(types).filter((name) => types[name].layer === Number(layer));
    select.append(h("optgroup", { label }, names.sort().map((name) => h("option", {}, name))));
  }
  select.value = "contains";
}

/** The settings that change what a failure does. */
export const standingOf = ({ mode, severity, action }) => [mode, severity, action].filter((word) => word && word !== "enforce" && word !== "critical");

export class Row {
  /** `events` has `changed()` and `deleted(row)`. A new row has no `origin`, its position in the file. */
  constructor(catalogue, assertion, origin, events) {
    Object.assign(this, { catalogue, assertion, origin, events, edited: origin === null });
    this.view = new ResultView();
    this.editButton = h("button", { className: "quiet", ariaExpanded: "false", onclick: () => this.toggle() }, "Edit");
    const deleteButton = h("button", { className: "quiet", onclick: () => events.deleted(this) }, "Delete");
    this.view.buttons.append(this.editButton, deleteButton);
    this.element = this.view.element;
  }

  toJSON() {
    return { origin: this.origin, assertion: this.edited ? this.assertion : null };
  }

  show(about, result) {
    const { type, name, config = {}, enabled, scope, tools } = this.assertion;
    const options = Object.entries(config).map(([key, value]) => `${key}: ${asTyped(value)}`);
    const standing = [...standingOf(this.assertion), tools && `each call of ${tools.join(", ")}`, scope && `reads ${scope.join(", ")}`];
    const title = (this.name = about.name ?? name ?? type);
    const summary = [title === type ? "" : type, ...standing, ...options].filter(Boolean).join(" · ");
    return this.view.show(title, summary, about, enabled === false ? { outcome: "off" } : result);
  }

  toggle() {
    const opening = !this.editor;
    this.editor?.remove();
    this.editor = opening ? this.element.appendChild(this.form()) : null;
    Object.assign(this.editButton, { textContent: opening ? "Done" : "Edit", ariaExpanded: String(opening) });
    this.editor?.querySelector("textarea, input")?.focus();
  }

  form() {
    const { types, assertion: common, providers } = this.catalogue;
    const type = types[this.assertion.type];
    const changed = () => {
      this.edited = true;
      this.events.changed();
    };
    const config = structuredClone(type.config);
    if (config.properties.provider) config.properties.provider = { ...config.properties.provider, enum: providers };
    const rank = (name) => (name === "provider" ? 2 : config.required?.includes(name) ? 0 : 1);
    const options = Object.keys(config.properties).sort((a, b) => rank(a) - rank(b));
    const settings = structuredClone(common);
    settings.properties.scope.default = type.scope;
    const hidden = [...NOT_IN_FORM, ...(type.kind === "forbids" ? [] : ["scope"]), ...(type.masks ? [] : ["mask", "restore"])];
    const shown = Object.keys(settings.properties).filter((name) => !hidden.includes(name));
    return h(
      "fieldset",
      { className: "editor" },
      h("p", { className: "hint" }, withCode(type.doc.split("\n\n")[0])),
      fields(config, options, (this.assertion.config ??= {}), changed),
      h("details", {}, h("summary", {}, "Name, threshold and more"), fields(settings, shown, this.assertion, changed)),
    );
  }
}

export class ResultView {
  constructor() {
    [this.status, this.title, this.buttons] = [badge("pending"), h("div", { className: "title" }), h("div")];
    this.outcome = h("div", { className: "outcome" });
    this.element = h("li", { className: "row" }, this.status, this.title, this.buttons, this.outcome);
  }

  /** Returns the word on the badge. */
  show(name, summary, about, result) {
    const word = about.problem ? "invalid" : (result?.outcome ?? "pending");
    const tone = about.problem ? "error" : word;
    Object.assign(this.status, { textContent: word, className: `badge ${tone}` });
    this.element.ariaLabel = name;
    this.title.replaceChildren(h("strong", {}, name), " ", h("span", { className: "hint" }, shorten(summary, 200)));
    const message = h("p", { className: `message ${tone}` }, about.problem ?? (result ? explain(result) : ""));
    this.outcome.replaceChildren(message, ...details(result?.detail ?? {}));
    return word;
  }
}

export function explain({ message, score, threshold, layer, choice, exception }) {
  const graded = typeof score === "number" && (layer > 1 || (score > 0 && score < 1));
  const parts = [choice > 0 && `choice ${choice + 1}`, message, graded && `score ${score.toFixed(2)}, threshold ${threshold}`];
  return [...parts, exception && `waived by the exception ${exception}`].filter(Boolean).join(" · ");
}

/** A judge's reasoning comes first, in its own words. Whatever else a check found follows, but for positions. */
function details({ doubt, reason = doubt?.reason, criteria = [], unsupported = [], start, end, offsets, grade, count, ...rest }) {
  const quote = (...content) => h("blockquote", { dir: "auto" }, content);
  const others = Object.entries(rest).map(([key, value]) => `${key}: ${shorten(JSON.stringify(value), 2000)}`);
  return [
    doubt && h("p", { className: "message muted" }, `The detector scored it ${doubt.score.toFixed(2)}.`),
    reason && quote(reason),
    ...criteria.map((one) => quote(badge(one.pass ? "pass" : "fail"), ` ${one.name}`, one.quote && `: “${one.quote}”`)),
    ...unsupported.map((sentence) => quote(badge("unsupported", "fail"), ` ${sentence}`)),
    others.length > 0 && h("p", { className: "message muted" }, others.join(" · ")),
  ].filter(Boolean);
}
