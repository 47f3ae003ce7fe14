import { append, fill, part, write } from "./elements.js";
import { count } from "./format.js";
import { type Paged, pageSize } from "./protocol.js";

export interface Column<Row> {
  title: string;
  /** Returns the cell's text, or else fills the cell itself. */
  cell(row: Row, cell: HTMLTableCellElement): string | undefined;
  /** Classes of style.css: `figure` aligns to the right, and a narrow screen leaves `minor` out. */
  style?: string;
  /** Makes the title a button. */
  onSort?(): void;
  sorted?: "ascending" | "descending" | undefined;
}

export interface TableOptions<Row> {
  /** Shown in place of no rows. */
  empty: string;
  onPage?(page: number): void;
  onHover?(row: Row | undefined): void;
}

/** Shows one page of rows, and updates them in place. */
export class Table<Row> {
  readonly #head: HTMLElement;
  readonly #body: HTMLElement;
  readonly #note: HTMLElement;
  readonly #previous: HTMLButtonElement;
  readonly #next: HTMLButtonElement;

  constructor(
    parent: HTMLElement,
    private readonly options: TableOptions<Row>,
  ) {
    const table = append(append(parent, "div", { className: "scroller" }), "table");
    this.#head = append(append(table, "thead"), "tr");
    this.#body = append(table, "tbody", { onpointerleave: () => options.onHover?.(undefined) });
    const pager = append(parent, "div", { className: "pager" });
    this.#note = append(pager, "span");
    this.#previous = append(pager, "button", { textContent: "Previous", hidden: true });
    this.#next = append(pager, "button", { textContent: "Next", hidden: true });
  }

  show(columns: Column<Row>[], content: Row[] | Paged<Row>): void {
    const page = Array.isArray(content) ? { first: 0, total: content.length, rows: content } : content;
    fill(this.#head, "th", page.total > 0 ? columns : [], (title, column) => {
      title.className = column.style ?? "";
      title.ariaSort = column.sorted ?? null;
      title.onclick = column.onSort ?? null;
      write(column.onSort ? part(title, "button") : title, column.title);
    });
    fill(this.#body, "tr", page.rows, (line, row) => {
      line.onpointerenter = () => this.options.onHover?.(row);
      fill(line, "td", columns, (cell, column) => {
        cell.className = column.style ?? "";
        const text = column.cell(row, cell);
        if (text !== undefined) write(cell, text);
      });
    });
    this.#showPager(page);
  }

  #showPager({ first, total, rows }: Paged<Row>): void {
    const isPartial = rows.length < total;
    const range = `${count(first + 1)}–${count(first + rows.length)} of ${count(total)}`;
    write(this.#note, isPartial ? range : total === 0 ? this.options.empty : "");
    this.#previous.hidden = this.#next.hidden = !isPartial;
    this.#previous.disabled = first === 0;
    this.#next.disabled = first + rows.length >= total;
    this.#previous.onclick = () => this.options.onPage?.(first / pageSize - 1);
    this.#next.onclick = () => this.options.onPage?.(first / pageSize + 1);
  }
}
