import { useCallback, useEffect, useMemo, useState } from "react";
import {
  type AnyGame,
  type Client,
  type ClientOptions,
  type Closure,
  ConnectionError,
  type ConnectionState,
  connect,
  type Game,
} from "../index.js";
import { useLatest } from "./use-latest.js";

export interface ClientStatus<G extends Game = AnyGame> {
  /** Undefined until the room has been joined. It stays once closed, so that the last state can be shown. */
  readonly client: Client<G> | undefined;
  /** "closed" also while there are no options. */
  readonly state: ConnectionState;
  /** Why the state is "reconnecting" or "closed". */
  readonly closure: Closure | undefined;
  /** Why joining failed: a ConnectionError, or a TypeError for unfit options. */
  readonly error: Error | undefined;
  /** Leaves, and joins again with a new client. */
  reconnect(): void;
}

type Options<G extends Game> = Omit<ClientOptions<G>, "signal">;
type Progress<G extends Game> = Omit<ClientStatus<G>, "reconnect">;

const connecting = { client: undefined, state: "connecting", closure: undefined, error: undefined } as const;
const idle = { ...connecting, state: "closed" } as const;

/** The same for equal data, whatever the order of its keys. Functions are left out. */
function fingerprintOf(data: unknown): string | undefined {
  return JSON.stringify(data, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** Joins, and reports each change until the returned function is called, which leaves. */
function join<G extends Game>(
  url: string,
  options: Options<G>,
  report: (progress: Progress<G>) => void,
): () => void {
  const stopper = new AbortController();
  const { signal } = stopper;
  const joining = connect(url, { ...options, signal });
  joining.then(
    (client) => {
      const tell = (state: ConnectionState, closure?: Closure) => {
        if (!signal.aborted) report({ client, state, closure, error: undefined });
      };
      tell(client.state);
      client.on("state", ({ state, closure }) => tell(state, closure));
      // Only this is told late, of a client that has closed already.
      if (client.state === "closed") client.on("close", (closure) => tell("closed", closure));
    },
    (error) => {
      if (!signal.aborted)
        report({ ...idle, error, closure: error instanceof ConnectionError ? error : undefined });
    },
  );
  return () => {
    stopper.abort();
    joining.then((client) => client.leave()).catch(() => {});
  };
}

const defaults = {};

/** Keeps one of a client's settings at `value`, which is compared by content, and then sets it to `unset`. */
function useSetting<T>(set: ((value: T) => void) | undefined, value: T | undefined, unset: T): void {
  const latest = useLatest(value);
  const fingerprint = value && fingerprintOf([value]);
  useEffect(() => {
    if (!set || !fingerprint || !latest.current) return;
    set(latest.current);
    return () => set(unset);
  }, [set, fingerprint, latest, unset]);
}

/**
 * Stays in a room while the component is mounted and has `options`, which may be inline. It leaves and joins again when
 * their content changes, except that `smoothing`, `network` and `prediction` are applied in place, and `seat` is read
 * only on joining. Functions are not compared. Of a `token` function, the latest is called.
 */
export function useClient<G extends Game = AnyGame>(
  url: string | URL,
  options: Options<G> | null | undefined,
): ClientStatus<G> {
  const latest = useLatest(options);
  const [attempt, setAttempt] = useState(0);
  const [reported, setReported] = useState<{ key: string; progress: Progress<G> }>();
  const address = String(url);
  const { smoothing, network, prediction, seat: _seat, ...identity } = options ?? ({} as Options<G>);
  const key = options ? fingerprintOf([address, attempt, identity, typeof identity.token]) : undefined;

  useEffect(() => {
    if (!key || !latest.current) return;
    const { token, prediction: _prediction, ...rest } = latest.current;
    const latestToken = () => {
      const current = latest.current?.token ?? "";
      return typeof current === "function" ? current() : current;
    };
    const given = { ...rest, token: typeof token === "function" ? latestToken : token };
    const leave = join<G>(address, given, (progress) => setReported({ key, progress }));
    return () => {
      leave();
      setReported(undefined);
    };
  }, [address, key, latest]);

  // The render that names another room must not get the client of the last.
  const progress = reported && reported.key === key ? reported.progress : key ? connecting : idle;
  useSetting(progress.client?.setSmoothing, smoothing, defaults);
  useSetting(progress.client?.setNetwork, network, defaults);
  useSetting(progress.client?.setPrediction, prediction, undefined);

  const reconnect = useCallback(() => setAttempt((count) => count + 1), []);
  return useMemo(() => ({ ...progress, reconnect }), [progress, reconnect]);
}
