import { create } from "./dom.js";

export interface Notice {
  title: string;
  detail: string;
  /** Something to type in a terminal that would help. */
  command?: string;
}

/** Says why the page has stopped. Not modal, so that the links to other pages still work. */
export function showNotice({ title, detail, command }: Notice): void {
  const retry = create("button", "Join again");
  retry.addEventListener("click", () => location.reload());

  const dialog = create("dialog");
  dialog.setAttribute("role", "alertdialog");
  dialog.setAttribute("aria-label", title);
  dialog.append(create("h2", title), create("p", detail));
  if (command) dialog.append(create("pre", command));
  dialog.append(retry);
  document.body.append(dialog);
  dialog.show();
}
