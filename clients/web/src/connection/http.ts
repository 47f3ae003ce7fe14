interface Request {
  token?: string | undefined;
  timeoutMs?: number;
}

const maxRefusalLength = 200;

/** The address of one of a server's routes, from its base URL. */
export function routeUrl(base: string | URL, scheme: "http" | "ws", route: string): URL {
  const expected = "an http, https, ws or wss URL, such as ws://127.0.0.1:8080";
  const match = /^(?:http|ws)(s?:\/\/.+)$/i.exec(String(base));
  let url: URL;
  try {
    url = new URL(match ? scheme + match[1] : "");
  } catch {
    throw new TypeError(`the server's address must be ${expected}, not "${base}"`);
  }
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${route}`;
  url.hash = "";
  return url;
}

export async function download(
  url: string | URL,
  { token, timeoutMs = 30_000 }: Request = {},
): Promise<Uint8Array> {
  try {
    const response = await fetch(url, {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(timeoutMs),
    });
    // The gateway says in one line what is wrong with a token or a query.
    if (response.status === 400 || response.status === 401)
      throw new Error(
        `status ${response.status}, ${(await response.text()).slice(0, maxRefusalLength).trim()}`,
      );
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    // The query may hold a secret.
    throw new Error(`could not load ${String(url).split("?")[0]}: ${(cause as Error).message}`, { cause });
  }
}
