// Whatever comes from the server enters the page as `textContent`. The page's policy forbids parsing markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function append<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** An unchanged text is left alone, and so stays selected. */
export function write(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives the parent one child for each item. Children are reused, so that an update takes no click or focus away. */
export function fill<Item, Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  items: readonly Item[],
  update: (child: HTMLElementTagNameMap[Tag], item: Item, index: number) => void,
): void {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  items.forEach((item, index) => {
    update((parent.children[index] ?? append(parent, tag)) as HTMLElementTagNameMap[Tag], item, index);
  });
}

/** The parent's child of this tag, which is made on first use. */
export function part<Tag extends keyof HTMLElementTagNameMap>(parent: Element, tag: Tag) {
  return parent.querySelector(tag) ?? append(parent, tag);
}
