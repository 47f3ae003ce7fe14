// The fields of proto/tickwire/v1 that this client uses. A test compares them with the generated code.

const Property = {
  name: [1, "string"],
  type: [2, "uint32"],
  precision: [3, "double"],
  list: [4, "bool"],
  min: [5, "double"],
  max: [6, "double"],
  ownerOnly: [7, "bool"],
} as const;

export const Kind = { name: [1, "string"], properties: [2, Property, "repeated"] } as const;

const View = { radius: [1, "double"], position: [2, "string"], zUp: [3, "bool"] } as const;

const Schema = {
  entities: [1, Kind, "repeated"],
  room: [2, Property, "repeated"],
  input: [3, Property, "repeated"],
  events: [4, Kind, "repeated"],
  view: [5, View],
} as const;

const Integers = { items: [1, "sint64", "repeated"] } as const;

const Strings = { items: [1, "bytes", "repeated"] } as const;

export const Blob = { data: [1, "bytes"], integers: [2, Integers], strings: [3, Strings] } as const;

export const Values = { numbers: [1, "sint64", "repeated"], blobs: [2, Blob, "repeated"] } as const;

const Owned = {
  id: [1, "uint64"],
  numbers: [2, "double", "repeated"],
  blobs: [3, Blob, "repeated"],
} as const;

export const Personal = {
  avatar: [1, "uint64"],
  lastInput: [2, "uint64"],
  spareInputs: [3, "uint32"],
  lastEventHandled: [4, "uint64"],
  owned: [5, Owned, "repeated"],
} as const;

const Event = { kind: [1, "uint32"], values: [2, Values], frame: [3, "uint64"] } as const;

const Events = { first: [1, "uint64"], items: [2, Event, "repeated"] } as const;

const Input = { values: [1, Values], seen: [2, "uint64"] } as const;

const Inputs = { first: [1, "uint64"], items: [2, Input, "repeated"] } as const;

const Option = { key: [1, "string"], value: [2, "string"] } as const;

const Resume = {
  token: [1, "bytes"],
  epoch: [2, "uint64"],
  lastEvent: [3, "uint64"],
  attempt: [4, "uint32"],
} as const;

export const Join = {
  protocolVersion: [1, "uint32"],
  game: [2, "string"],
  room: [3, "string"],
  spectator: [4, "bool"],
  options: [6, Option, "repeated"],
  resume: [7, Resume],
  token: [8, "string"],
} as const;

export const Update = {
  snapshotsReceived: [1, "uint64"],
  wantsKeyframe: [2, "bool"],
  inputs: [3, Inputs],
  ping: [4, "uint32"],
  events: [5, Events],
  laterWelcomes: [6, "uint32"],
  camera: [7, "double", "repeated"],
} as const;

export const ClientMessage = { join: [1, Join], update: [2, Update] } as const;

export const Welcome = {
  schema: [1, Schema],
  tickRate: [2, "uint32"],
  sendEvery: [3, "uint32"],
  room: [4, "string"],
  player: [5, "uint32"],
  epoch: [6, "uint64"],
  resumeToken: [7, "bytes"],
  lastEvent: [8, "uint64"],
  eventsLost: [9, "bool"],
  restarted: [10, "bool"],
} as const;

export const Snapshot = {
  frame: [1, "uint64"],
  chunks: [2, "bytes", "repeated"],
  checksum: [3, "fixed32"],
  personal: [5, Personal],
  events: [6, Event, "repeated"],
  lastEvent: [7, "uint64"],
  baseAge: [8, "uint32"],
} as const;

const Pong = { ping: [1, "uint32"] } as const;

export const ServerMessage = { welcome: [1, Welcome], snapshot: [2, Snapshot], pong: [3, Pong] } as const;
