import { byId, write } from "./elements.js";

let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string, isFailure: boolean): void {
  const element = byId("toast");
  write(element, text);
  element.classList.toggle("failure", isFailure);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.toggleAttribute("hidden", true), isFailure ? 8000 : 3000);
}

export function confirmThen(question: { title: string; text: string; verb: string }, act: () => void): void {
  const dialog = byId<HTMLDialogElement>("confirm");
  write(byId("confirm-title"), question.title);
  write(byId("confirm-text"), question.text);
  write(byId("confirm-yes"), question.verb);
  byId("confirm-no").onclick = () => dialog.close();
  byId("confirm-yes").onclick = () => {
    dialog.close();
    act();
  };
  dialog.showModal();
}
