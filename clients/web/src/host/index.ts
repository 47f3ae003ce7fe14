export { CloseCode, ConnectionError } from "../connection/closure.js";
export type { JoinRequest, Player, Request, Rules, World } from "../rules/rules.js";
export { type Host, host } from "./host.js";
export type { HostOptions } from "./options.js";
export type { Lineup, QueueDefinition, Ticket } from "./queues.js";
