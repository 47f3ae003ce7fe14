// The script of layout.html. Its links keep `#token=` from page to page, and lead back to the room that was left.
import { recall, remember } from "./storage.js";

const room = new URLSearchParams(location.search).get("room") ?? "";

for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
  const key = `room of ${link.pathname}`;
  const isThisPage = link.hasAttribute("aria-current");
  if (isThisPage) link.parentElement?.addEventListener("click", () => remember(key, room));
  const roomThere = isThisPage ? room : recall(key);
  if (roomThere) link.search = `${new URLSearchParams({ room: roomThere })}`;
  link.hash = location.hash;
}

// A token typed into the address changes only the fragment, for which a browser does not load the page again.
addEventListener("hashchange", () => location.reload());
