/** From `#token=` in the page's address. Unlike a query, a fragment reaches no server's log. */
export const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
