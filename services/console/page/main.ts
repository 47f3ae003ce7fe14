import { toast } from "./dialogs.js";
import { byId, write } from "./elements.js";
import { sentence } from "./format.js";
import { Link } from "./link.js";
import { OverviewPage } from "./overview.js";
import type { Message, Order, Outcome, Selection } from "./protocol.js";
import { RoomPage } from "./room.js";

// No cookie holds the credential, so a browser never adds it to a request of another site's.
const storageKey = "tickwire-console";
const validName = /^[\w-]{1,64}$/;

const selection: Selection = {
  search: "",
  sort: "name",
  descending: false,
  roomPage: 0,
  game: "",
  room: "",
  kind: "",
  entityPage: 0,
  playerPage: 0,
};
const overview = new OverviewPage(selection, select);
const room = new RoomPage(select, give);
const link = new Link({
  onMessage,
  onLoss: (reason) => showStatus("reconnecting", reason ? `Reconnecting: ${reason}` : "Reconnecting"),
  onRefusal(reason) {
    sessionStorage.removeItem(storageKey);
    write(byId("refusal"), sentence(reason));
    showStatus("signed-out", "Signed out");
  },
});

function select(change: Partial<Selection>): void {
  link.send({ type: "select", ...Object.assign(selection, change) });
}

function give(order: Order): void {
  if (!link.send({ type: "order", ...order })) toast("Nothing was done: the console is not connected.", true);
}

function onMessage(message: Message): void {
  // It was on its way when the operator went elsewhere.
  if ("game" in message && (message.game !== selection.game || message.name !== selection.room)) return;
  if (message.type === "signedIn") {
    showStatus("live", "Live");
    select({});
  } else if (message.type === "outcome") showOutcome(message);
  else if (message.type === "overview") overview.show(message);
  else if (message.type === "room") room.showDetails(message);
  else if (message.type === "state") room.showState(message);
  else room.showCosts(message);
}

function showOutcome({ order, failure, inDoubt }: Outcome): void {
  if (failure === undefined) toast(`Done: ${order}`, false);
  else toast(`${inDoubt ? "Not confirmed:" : "Could not"} ${order} (${failure})`, true);
}

function showStatus(status: "live" | "reconnecting" | "signed-out", text: string): void {
  document.body.dataset.status = status;
  write(byId("connection"), text);
  showView();
}

function showView(): void {
  const { status } = document.body.dataset;
  const isSignedIn = status === "live" || status === "reconnecting";
  byId("sign-in").hidden = status !== "signed-out";
  byId("overview").hidden = !isSignedIn || selection.room !== "";
  byId("room").hidden = !isSignedIn || selection.room === "";
}

function signIn(credential: string): void {
  sessionStorage.setItem(storageKey, credential);
  link.signIn(credential);
}

/** Takes the credential out of the address, where a screenshot or a copied link would give it away. */
function followAddress(): void {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const credential = fragment.get("key") ?? fragment.get("token");
  if (credential !== null) {
    for (const name of ["key", "token"]) fragment.delete(name);
    history.replaceState(null, "", `#${fragment}`.replace(/^#$/, location.pathname));
    signIn(credential);
  }
  const [game, name] = [fragment.get("game") ?? "", fragment.get("room") ?? ""];
  const address =
    validName.test(game) && validName.test(name) ? { game, room: name } : { game: "", room: "" };
  if (address.game === selection.game && address.room === selection.room) return;
  select({ ...address, kind: "", entityPage: 0, playerPage: 0 });
  room.open(address.room);
  showView();
  scrollTo(0, 0);
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  const field = byId<HTMLInputElement>("credential");
  signIn(field.value.trim());
  field.value = "";
};
addEventListener("hashchange", followAddress);

const hasCredential = /[#&](key|token)=/.test(location.hash);
followAddress();
// With none at all, the server's refusal says which kind it needs.
if (!hasCredential) link.signIn(sessionStorage.getItem(storageKey) ?? "");
