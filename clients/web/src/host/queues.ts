import { create } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import {
  type QueueAnswer,
  QueueAnswer_LineupSchema,
  QueueAnswerSchema,
  type QueueCall,
  type QueueDeclaration,
  QueueDeclarationSchema,
} from "../generated/tickwire/v1/host_pb.js";
import { encodeText } from "../wasm/tape.js";

type Texts = Readonly<Record<string, string>>;

/** A player who waits alone, or a whole party. */
export interface Ticket {
  /** `sub` is the token's claim, or empty. `options` are the client's, so trust them no more than any other input. */
  readonly players: readonly { readonly sub: string; readonly rating: number; readonly options: Texts }[];
  /** The mean of the players' ratings. */
  readonly rating: number;
  /** For a party, since its last player came. */
  readonly waitedMs: number;
}

/** One match, as a grouping rule makes it. */
export interface Lineup {
  /** The tickets of each of the queue's `teams`. A team need not be full. */
  teams: readonly (readonly Ticket[])[];
  /** Added to the queue's `roomOptions`. */
  roomOptions?: Texts;
}

/** Players wait in a queue until they are put into a new room, which is unlisted and locked, and has a seat for each. */
export interface QueueDefinition {
  /** Each player joins with the team's name in `groups`. Default red and blue. */
  teams?: readonly string[];
  /** Players in each team, and so the largest party. Default 1. */
  teamSize?: number;
  /** How far other tickets' ratings may at first be from that of a match's longest waiting ticket. Default 100. */
  gap?: number;
  /** How much the gap grows for each second that the ticket has waited. Default 20. */
  gapPerSecond?: number;
  /** By default the gap grows without end. */
  maxGap?: number;
  /** The claim that holds a player's rating. Default `rating`. */
  ratingClaim?: string;
  /** For a player whose token lacks that claim. Default 1,000. */
  defaultRating?: number;
  /** How long a seat waits for its player, from a second to an hour. Default 30,000. */
  seatWaitMs?: number;
  /** What the rooms are created with. */
  roomOptions?: Texts;
  /** Replaces the claim, and has 10 s. An error turns the player away. */
  rate?(claims: Texts): number | Promise<number>;
  /**
   * Replaces the grouping by rating, and has 10 s. It gets all the tickets, the longest waiting first, up to four times
   * a second. Those that it leaves out go on waiting.
   */
  group?(tickets: Ticket[]): readonly Lineup[] | Promise<readonly Lineup[]>;
}

const numbers = ["gap", "gapPerSecond", "maxGap", "defaultRating"] as const;
const counts = ["teamSize", "seatWaitMs"] as const;
const rules = ["rate", "group"] as const;

function checkedTexts(texts: Texts | undefined, what: string): Texts {
  for (const [name, value] of Object.entries(check.object(texts ?? {}, what)))
    check.text(value, `${what}.${name}`);
  return texts ?? {};
}

/** Checks the types. The server checks the ranges. */
export function declareQueues(queues: Readonly<Record<string, QueueDefinition>>): QueueDeclaration[] {
  check.object(queues, "options.queues");
  check.expect(!Array.isArray(queues), "options.queues", "an object of queues by name", queues);
  return Object.entries(queues).map(([name, queue]) => {
    const what = `options.queues.${name}`;
    check.onlyKeys(queue, ["teams", ...counts, ...numbers, "ratingClaim", "roomOptions", ...rules], what);
    const { teams, rate, group, roomOptions, ...settings } = queue;
    const expectEach = (
      keys: readonly (keyof QueueDefinition)[],
      expected: string,
      fits: (value: unknown) => boolean,
    ) => {
      for (const key of keys)
        check.expect(queue[key] === undefined || fits(queue[key]), `${what}.${key}`, expected, queue[key]);
    };
    const isText = (value: unknown) => typeof value === "string";
    expectEach(numbers, "a number", (value) => typeof value === "number");
    expectEach(counts, "a whole number from 0 up", (value) => value === (value as number) >>> 0);
    expectEach(rules, "a function", (value) => typeof value === "function");
    expectEach(["ratingClaim"], "a string", isText);
    expectEach(
      ["teams"],
      "one name or more",
      (value) => Array.isArray(value) && value.length > 0 && value.every(isText),
    );
    return create(QueueDeclarationSchema, {
      ...settings,
      name,
      teams: [...(teams ?? [])],
      roomOptions: checkedTexts(roomOptions, `${what}.roomOptions`),
      rates: rate !== undefined,
      groups: group !== undefined,
    });
  });
}

async function lineupsFor(queue: QueueDefinition, call: QueueCall) {
  const tickets: Ticket[] = call.tickets.map(({ players, rating, waitedMs }) => ({
    players: players.map(({ sub, rating, options }) => ({ sub, rating, options })),
    rating,
    waitedMs,
  }));
  // Made first, since the rule may sort the array or take from it.
  const indexes = new Map(tickets.map((ticket, index) => [ticket, index]));
  const indexOf = (ticket: Ticket) => {
    const index = indexes.get(ticket);
    check.expect(index !== undefined, "each of a team", "a ticket that the rule was given", ticket);
    return index;
  };
  const lineups = await queue.group?.(tickets);
  check.expect(Array.isArray(lineups), "what group returns", "an array of lineups", lineups);
  return (lineups as readonly Lineup[]).map((lineup) => {
    check.onlyKeys(lineup, ["teams", "roomOptions"], "a lineup");
    const { teams, roomOptions } = lineup;
    const isNested: boolean = Array.isArray(teams) && teams.every(Array.isArray);
    check.expect(isNested, "a lineup's teams", "arrays of tickets", teams);
    return create(QueueAnswer_LineupSchema, {
      teams: teams.map((team) => ({ tickets: team.map(indexOf) })),
      roomOptions: checkedTexts(roomOptions, "roomOptions"),
    });
  });
}

/** Never rejects. The rule's error goes to `onError`, and to the server's log. */
export async function answerCall(
  queue: QueueDefinition,
  call: QueueCall,
  onError: (rule: string, cause: unknown) => void,
): Promise<QueueAnswer> {
  const answer = create(QueueAnswerSchema, { queue: call.queue, call: call.call });
  try {
    if (call.unrated)
      answer.rating = check.finite(await queue.rate?.(call.unrated.claims), "what rate returns");
    else answer.lineups = await lineupsFor(queue, call);
  } catch (cause) {
    onError(call.unrated ? "rate" : "group", cause);
    answer.failure = encodeText(cause instanceof Error ? cause.message : check.describe(cause));
  }
  return answer;
}
