// What every page of the review does.

import { $, call, reporting } from "./page.js";

for (const select of document.querySelectorAll(".filters select")) select.onchange = () => select.form.submit();
for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();

const LOCAL_TIME = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
for (const time of document.querySelectorAll("time")) time.textContent = LOCAL_TIME.format(new Date(time.dateTime));

$("sign-out")?.addEventListener("click", reporting(async () => {
  await call("sign-out");
  sessionStorage.clear();
  location.assign("/signed-out");
}));

/** The file that the reviewer has opened for a policy. It stays in this tab, and goes with each call. */
export const uploads = {
  get: (policy) => JSON.parse(sessionStorage.getItem(`policy ${policy}`)),
  set: (policy, upload) => sessionStorage.setItem(`policy ${policy}`, JSON.stringify(upload)),
};

export function offer(link, name, text) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { download: name, href: URL.createObjectURL(new Blob([text])) });
}
