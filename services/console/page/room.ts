import { confirmThen } from "./dialogs.js";
import { byId, fill, part, write } from "./elements.js";
import { badge, bytes, count, milliseconds, rate, seats } from "./format.js";
import { colorOf, EntityMap } from "./map.js";
import type {
  Cost,
  Entity,
  Order,
  Player,
  Room,
  RoomCosts,
  RoomDetails,
  RoomState,
  Selection,
} from "./protocol.js";
import { type Column, Table } from "./table.js";
import { Tiles, tickTile, trafficTiles } from "./tiles.js";

/** A cell cuts a long value short, so its tooltip has the rest. */
function withTooltip(element: HTMLElement, text: string): string {
  element.title = text.length > 24 ? text : "";
  return text;
}

function showPairs(list: HTMLElement, pairs: { key: string; value: string }[]): void {
  fill(list, "div", pairs, (element, { key, value }) => {
    write(part(element, "dt"), key);
    write(part(element, "dd"), withTooltip(element, value));
  });
}

/** One room: its figures, players, state and costs, and what an operator can do to it. */
export class RoomPage {
  readonly #tiles = new Tiles(byId("room-totals"));
  readonly #map = new EntityMap(byId("map"));
  readonly #costs = new Table<Cost>(byId("costs"), { empty: "Nothing to count yet." });
  readonly #players = new Table<Player>(byId("players"), {
    empty: "Nobody has a seat.",
    onPage: (playerPage) => this.select({ playerPage }),
    onHover: (player) => this.#map.highlight(player?.avatar),
  });
  readonly #entities = new Table<Entity>(byId("entities"), {
    empty: "No entities to show.",
    onPage: (entityPage) => this.select({ entityPage }),
    onHover: (entity) => this.#map.highlight(entity?.id),
  });
  #kindNames: string[] = [];

  constructor(
    private readonly select: (change: Partial<Selection>) => void,
    private readonly give: (order: Order) => void,
  ) {}

  /** Forgets the last room. */
  open(name: string): void {
    write(byId("room-name"), name);
    this.#showControls(undefined);
    this.#tiles.clear();
    this.#map.clear();
    for (const table of [this.#costs, this.#players, this.#entities]) table.show([], []);
    for (const id of [
      "room-badge",
      "room-place",
      "metadata",
      "legend",
      "frame",
      "cost-total",
      "kinds",
      "properties",
    ]) {
      byId(id).replaceChildren();
    }
  }

  showDetails({ game, room, metadata = [], players }: RoomDetails): void {
    write(byId("room-badge"), room ? badge(room) : "not open");
    write(byId("room-place"), room ? `${game} on ${room.process}` : game);
    byId("room").classList.toggle("gone", !room);
    showPairs(byId("metadata"), metadata);
    this.#showControls(room);
    if (!room) {
      this.#players.show([], []);
      return;
    }
    if (players) this.#players.show(this.#playerColumns(room), players);
    this.#tiles.show([
      { title: "Players", value: room.players, text: seats(room.players, room.capacity) },
      { title: "Spectators", value: room.spectators, text: count(room.spectators) },
      ...trafficTiles(room),
      tickTile("Tick", room),
    ]);
  }

  showState({ frame, tickRate, properties, kinds, table }: RoomState): void {
    write(byId("frame"), `frame ${count(frame)} at ${tickRate} Hz`);
    this.#kindNames = kinds.map(({ name }) => name);
    this.#map.show(kinds);
    fill(byId("legend"), "span", kinds, (entry, { name, points }, index) => {
      write(entry, name);
      entry.style.setProperty("--kind", colorOf(index));
      entry.hidden = points.length === 0;
    });
    const { names, values } = properties;
    showPairs(
      byId("properties"),
      names.map((key, index) => ({ key, value: values[index] ?? "" })),
    );
    fill(byId("kinds"), "button", kinds, (button, kind, index) => {
      write(button, `${kind.name} ${count(kind.count)}`);
      button.style.setProperty("--kind", colorOf(index));
      button.ariaPressed = `${kind.name === table?.kind}`;
      button.onclick = () => this.select({ kind: kind.name, entityPage: 0 });
    });
    if (!table) return;
    const columns = table.columns.map(
      (title, index): Column<Entity> => ({
        title,
        cell: (row, cell) => withTooltip(cell, row.cells[index] ?? ""),
        style: "value",
      }),
    );
    this.#entities.show(
      [
        { title: "Id", cell: (row) => `${row.id}`, style: "muted" },
        { title: "Owner", cell: (row) => `${row.owner || ""}`, style: "muted" },
        ...columns,
      ],
      table,
    );
  }

  showCosts({ total, rows }: RoomCosts): void {
    write(byId("cost-total"), `${rate(total)} in all`);
    // In a room at rest, the bars compare sizes.
    const weightOf = (cost: Cost) => (total > 0 ? cost.rate : cost.size);
    const heaviest = Math.max(...rows.map(weightOf)) || 1;
    const property = (cost: Cost, cell: HTMLElement) => {
      cell.style.setProperty("--share", `${(100 * weightOf(cost)) / heaviest}%`);
      cell.style.setProperty(
        "--kind",
        cost.kind ? colorOf(this.#kindNames.indexOf(cost.kind)) : "var(--muted)",
      );
      return withTooltip(cell, `${cost.kind || "room"}.${cost.property}`);
    };
    this.#costs.show(
      [
        { title: "Property", cell: property, style: "share" },
        { title: "Changes", cell: (cost) => rate(cost.rate), style: "figure" },
        { title: "Size", cell: (cost) => bytes(cost.size), style: "figure muted" },
      ],
      rows,
    );
  }

  #showControls(room: Room | undefined): void {
    const [lock, close] = [byId<HTMLButtonElement>("lock"), byId<HTMLButtonElement>("close")];
    lock.disabled = close.disabled = !room;
    write(lock, room?.locked ? "Unlock" : "Lock");
    if (!room) return;
    const address = { game: room.game, room: room.name };
    lock.onclick = () => this.give({ action: room.locked ? "unlock" : "lock", ...address });
    close.onclick = () =>
      confirmThen(
        { title: `Close ${room.name}?`, text: "Everyone in it is disconnected.", verb: "Close the room" },
        () => this.give({ action: "close", ...address }),
      );
  }

  #playerColumns(room: Room): Column<Player>[] {
    const nameOf = (player: Player) => player.name || player.sub || `Player ${player.id}`;
    const name = (player: Player, cell: HTMLElement): undefined => {
      write(part(cell, "b"), withTooltip(cell, nameOf(player)));
      write(Object.assign(part(cell, "span"), { className: "badge" }), player.connected ? "" : "away");
    };
    const kick = (player: Player, cell: HTMLElement): undefined => {
      const button = Object.assign(part(cell, "button"), { className: "danger" });
      write(button, "Kick");
      const text = `Player ${player.id} loses their seat, and can join again unless the room is locked.`;
      button.onclick = () =>
        confirmThen({ title: `Kick ${nameOf(player)}?`, text, verb: "Kick the player" }, () =>
          this.give({ action: "kick", game: room.game, room: room.name, player: player.id }),
        );
    };
    return [
      { title: "Id", cell: (row) => `${row.id}`, style: "muted" },
      { title: "Name", cell: name, style: "name" },
      { title: "Sub", cell: (row, cell) => withTooltip(cell, row.sub), style: "muted minor" },
      { title: "Avatar", cell: (row) => `${row.avatar || ""}`, style: "figure muted minor" },
      { title: "Round trip", cell: (row) => milliseconds(row.roundTripMs), style: "figure" },
      { title: "Sent", cell: (row) => rate(row.sent), style: "figure minor" },
      { title: "Received", cell: (row) => rate(row.received), style: "figure minor" },
      { title: "", cell: kick, style: "figure" },
    ];
  }
}
