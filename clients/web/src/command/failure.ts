/** Ends the command with a message, and no stack. */
export class Failure extends Error {
  readonly status: number;

  constructor(message: string, status = 1) {
    super(message);
    this.status = status;
  }
}

export function usageError(message: string): Failure {
  return new Failure(`${message} (see tickwire --help)`, 2);
}
