import { useInsertionEffect, useRef } from "react";

/** The value of the last render that was committed, for effects that must not run again when it changes. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  // It runs before all other effects. Unlike `useLayoutEffect`, React 18 does not warn of it on a server.
  useInsertionEffect(() => {
    latest.current = value;
  });
  return latest;
}
