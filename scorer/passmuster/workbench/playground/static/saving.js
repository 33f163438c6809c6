// What the page says about a save.

import { h, notify } from "./page.js";

const list = (heading, lines) => (lines?.length ? `\n${heading}\n${lines.join("\n")}` : "");

export function reportRefusal({ failing_tests: failing }, saveAnyway) {
  const why = list("Not saved. A cluster would refuse the policy, as its own tests fail:", failing).trimStart();
  notify("fail", `${why}\n`, h("button", { className: "quiet", onclick: saveAnyway }, "Save anyway"));
}

/** Whatever the save could not keep is named. `remarks` are warnings, each of which may be empty. */
export function reportSave(done, { backup, lost_comments: lost }, ...remarks) {
  const warnings = [
    backup && `\nThe file's comments and layout could not be kept. The old file is ${backup}.`,
    list("These comments went with what you deleted:", lost),
    ...remarks,
  ].filter(Boolean);
  notify(warnings.length ? "error" : "pass", done, ...warnings);
}

export const aboutOwnTests = (failing) => list("A cluster will refuse the policy until its tests pass:", failing);

export const aboutNewTest = (failing, inPolicy) => (inPolicy ? aboutOwnTests(failing) : list("It fails for now:", failing));

export const aboutTestFiles = (failing) => list("These saved tests now fail:", failing);
