import { byId, part, write } from "./elements.js";
import { age, badge, bytes, count, milliseconds, rate, seats, tick } from "./format.js";
import type { Host, Overview, Process, Room, RoomColumn, Selection } from "./protocol.js";
import { type Column, Table } from "./table.js";
import { Tiles, tickTile, trafficTiles } from "./tiles.js";

function named(cell: HTMLElement, name: string, warning: string): undefined {
  write(part(cell, "b"), name);
  write(Object.assign(part(cell, "span"), { className: "badge" }), warning);
}

function silenceOf({ threads, silentThreads }: Process): string {
  if (silentThreads === 0) return "";
  return silentThreads === threads ? "not answering" : `${silentThreads}/${threads} threads stalled`;
}

const processColumns: Column<Process>[] = [
  { title: "Role", cell: (row, cell) => named(cell, row.role, silenceOf(row)) },
  { title: "Process", cell: (row) => row.name, style: "muted minor" },
  { title: "Up", cell: (row) => age(row.uptimeSeconds), style: "figure minor" },
  { title: "Threads", cell: (row) => count(row.threads), style: "figure minor" },
  { title: "CPU", cell: (row) => `${Math.round(row.cores * 100)}%`, style: "figure" },
  { title: "Memory", cell: (row) => bytes(row.memory), style: "figure minor" },
  { title: "Rooms", cell: (row) => count(row.rooms), style: "figure" },
  { title: "Clients", cell: (row) => count(row.connections), style: "figure" },
  { title: "Sent", cell: (row) => rate(row.sent), style: "figure minor" },
  { title: "Slowest tick", cell: (row) => milliseconds(row.tickMs), style: "figure minor" },
];

const hostColumns: Column<Host>[] = [
  { title: "Game", cell: (row, cell) => named(cell, row.game, row.draining ? "draining" : "") },
  { title: "Connected to", cell: (row) => row.process, style: "muted minor" },
  { title: "Rooms", cell: (row) => count(row.rooms), style: "figure" },
  { title: "Players", cell: (row) => count(row.players), style: "figure" },
  { title: "Answers in", cell: (row) => milliseconds(row.answerMs), style: "figure" },
];

function roomLink(room: Room, cell: HTMLElement): undefined {
  const link = part(cell, "a");
  link.href = `#${new URLSearchParams({ game: room.game, room: room.name })}`;
  write(link, room.name);
  write(Object.assign(part(cell, "span"), { className: "badge" }), badge(room));
}

/** The whole deployment: its totals, processes, hosts and rooms. */
export class OverviewPage {
  readonly #tiles = new Tiles(byId("totals"));
  readonly #processes = new Table<Process>(byId("processes"), { empty: "No process answers." });
  readonly #hosts = new Table<Host>(byId("hosts"), { empty: "" });
  readonly #rooms = new Table<Room>(byId("rooms"), {
    empty: "No rooms to show.",
    onPage: (roomPage) => this.select({ roomPage }),
  });

  constructor(
    private readonly selection: Readonly<Selection>,
    private readonly select: (change: Partial<Selection>) => void,
  ) {
    const search = byId<HTMLInputElement>("search");
    search.oninput = () => select({ search: search.value.trim(), roomPage: 0 });
  }

  show({ totals, processes, hosts, rooms }: Overview): void {
    this.#tiles.show([
      { title: "Rooms", value: totals.rooms, text: count(totals.rooms) },
      { title: "Players", value: totals.players, text: count(totals.players) },
      ...trafficTiles(totals),
      tickTile("Slowest tick", totals),
    ]);
    this.#processes.show(processColumns, processes);
    byId("hosts-panel").hidden = hosts.length === 0;
    this.#hosts.show(hostColumns, hosts);
    this.#rooms.show(this.#roomColumns(), rooms);
  }

  #roomColumns(): Column<Room>[] {
    const by = (sort: RoomColumn, style = "figure") => ({ ...this.#sorting(sort), style });
    return [
      { title: "Room", cell: roomLink, ...by("name", "name") },
      { title: "Game", cell: (row) => row.game, style: "muted minor" },
      { title: "Process", cell: (row) => row.process, style: "muted minor" },
      { title: "Players", cell: (row) => seats(row.players, row.capacity), ...by("players") },
      { title: "Round trip", cell: (row) => milliseconds(row.roundTripMs), ...by("roundTrip") },
      { title: "Sent", cell: (row) => rate(row.sent), ...by("sent") },
      { title: "Received", cell: (row) => rate(row.received), ...by("received", "figure minor") },
      { title: "Tick", cell: tick, ...by("tick", "figure minor") },
    ];
  }

  /** A first click puts the largest figures on top, and a second turns the order round. */
  #sorting(sort: RoomColumn): Pick<Column<Room>, "sorted" | "onSort"> {
    const { selection } = this;
    return {
      sorted: selection.sort !== sort ? undefined : selection.descending ? "descending" : "ascending",
      onSort: () => {
        const descending = selection.sort === sort ? !selection.descending : sort !== "name";
        this.select({ sort, descending, roomPage: 0 });
      },
    };
  }
}
