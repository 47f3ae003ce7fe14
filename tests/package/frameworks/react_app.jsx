// The components that react.test.mjs renders, in Chromium and on a server.
import { StrictMode, useEffect } from "react";
import { useClient, useGameEvent, useRoomState } from "tickwire/react";

/** The latest `status`, each selection that has been committed, and the events heard. */
export const seen = { status: undefined, commits: {}, said: [] };

const selectors = {
  title: ({ room }) => room.title,
  names: ({ entities }) => entities.map(({ name }) => ({ name })),
  own: ({ find, avatar }) => find(avatar, "hero")?.name,
  bag: ({ entities }) => entities[0]?.bag,
  marks: ({ entities }) => new Map(entities[0]?.marks),
  x: ({ entities }) => entities[0]?.position.x,
};

function Selection({ client, name }) {
  const value = useRoomState(client, (state) => selectors[name](state));
  const text = JSON.stringify(value instanceof Map ? [...value] : value);
  useEffect(() => {
    seen.commits[name] ??= [];
    seen.commits[name].push(text);
  });
  return <p id={name}>{text}</p>;
}

function Room({ url, options, show = Object.keys(selectors), prefix = "" }) {
  // All is made afresh on each render, as inline options are.
  const status = useClient(url, options && { token: () => "", smoothing: {}, ...structuredClone(options) });
  useGameEvent(status.client, "say", ({ text }) => seen.said.push(prefix + text));
  useEffect(() => {
    seen.status = status;
  });
  return (
    <>
      <h1>{status.state}</h1>
      {show.map((name) => (
        <Selection key={name} client={status.client} name={name} />
      ))}
    </>
  );
}

export const page = (props) => (
  <StrictMode>
    <Room {...props} />
  </StrictMode>
);
