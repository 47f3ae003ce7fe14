/** WebSocket close codes. Trying again may help after those from 4100 up, and after 1001, 1006 and 1011 to 1014. */
export const CloseCode = {
  normal: 1000,
  goingAway: 1001,
  /** The connection failed or broke without a close frame. */
  lost: 1006,
  messageTooLarge: 1009,
  /** The gateway is stopping. The seat is held, and another gateway can resume it. */
  restarting: 1012,

  malformedMessage: 4000,
  outOfTurn: 4001,
  unsupportedVersion: 4002,
  invalidName: 4003,
  unknownGame: 4004,
  roomFull: 4005,
  roomClosed: 4006,
  roomLocked: 4007,
  /** By the game, which gives the reason. */
  refused: 4008,
  kicked: 4009,
  /** The seat to be resumed is no longer held. */
  seatExpired: 4010,
  /** Another connection has resumed this seat. */
  replaced: 4011,
  /** The token is missing, not valid, or not for this game, room or role. */
  unauthorized: 4012,
  /** The client sent more than any game needs. */
  flooding: 4013,
  /** The room does not exist, and the client may not create it, or has asked not to. */
  roomNotFound: 4014,

  timedOut: 4100,
  tooSlow: 4101,
  unavailable: 4102,
  /** The client's address has too many connections, or has of late named too many rooms that did not exist. */
  addressLimit: 4103,
} as const;

/** Whether trying again may help. */
export function isTemporary(code: number): boolean {
  const isBetween = (first: number, last: number) => code >= first && code <= last;
  return (
    code === CloseCode.goingAway || code === CloseCode.lost || isBetween(1011, 1014) || isBetween(4100, 4199)
  );
}

/** Why a connection ended. */
export interface Closure {
  readonly code: number;
  /** For people to read. */
  readonly reason: string;
}

/** The server could not be reached, or refused to let a client or a host in. */
export class ConnectionError extends Error implements Closure {
  override readonly name = "ConnectionError";
  readonly code: number;
  readonly reason: string;

  constructor({ code, reason }: Closure, attempt = "join") {
    super(`could not ${attempt}: ${reason} (code ${code})`);
    this.code = code;
    this.reason = reason;
  }
}
