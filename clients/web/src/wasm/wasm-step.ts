import { download } from "../connection/http.js";
import type { Step } from "../prediction.js";
import type { AnyGame, Game } from "../schema/game.js";
import { readRecord, writeRecord } from "../schema/record.js";
import { readKind } from "../schema/schema.js";
import { checkBrowser, Module, type ModuleExports } from "./engine.js";
import { decodeText } from "./tape.js";

/** Defined in step/step_exports.cpp. */
interface StepExports extends ModuleExports {
  step_shaped_kinds?(): number;
  /** Takes the place of `step_shaped_kinds` in a module of the first release. */
  step_kinds(): number;
  step_run(): number;
}

function stepOf(rules: Module<StepExports>, name: string): Step {
  const { step_shaped_kinds: shapedKinds, step_kinds: plainKinds } = rules.exports;
  const kinds = rules.result((shapedKinds ?? plainKinds)());
  const [avatarKind, inputKind] = [readKind(kinds, !shapedKinds), readKind(kinds, !shapedKinds)];

  return (avatar, input, { seconds, isReplay, frame }) => {
    try {
      if (avatar.kind !== avatarKind.name)
        throw new Error(`it steps a ${avatarKind.name}, not a ${avatar.kind}`);
      rules.stage((tape) => {
        tape.number(avatar.id);
        tape.number(avatar.teleports);
        writeRecord(tape, avatarKind, avatar);
        writeRecord(tape, inputKind, input);
        tape.number(seconds);
        tape.number(isReplay);
        // Last, since a module of the first release stops reading before it.
        tape.number(frame);
      });
    } catch (cause) {
      throw new TypeError(`${name} does not fit the game's schema: ${(cause as Error).message}`, { cause });
    }
    const stepped = rules.result(rules.exports.step_run());
    avatar.teleports = stepped.number();
    readRecord(stepped, avatarKind, avatar);
  };
}

/** Loads a game's C++ rules, as built by CMake's `tickwire_wasm_step`, from their URL or their bytes. */
export async function loadStep<G extends Game = AnyGame>(
  source: string | URL | ArrayBuffer | Uint8Array,
): Promise<Step<G>> {
  checkBrowser();
  const isUrl = typeof source === "string" || source instanceof URL;
  const name = isUrl ? String(source).replace(/\?.*/, "") : "the step's module";
  const bytes = isUrl ? await download(source) : source;
  try {
    const { instance } = await WebAssembly.instantiate(bytes as BufferSource);
    return stepOf(new Module(instance.exports as unknown as StepExports), name) as unknown as Step<G>;
  } catch (cause) {
    // Development servers answer an unknown address with their front page.
    const isPage = /^\s*</.test(decodeText(new Uint8Array(bytes)));
    const mistake = isPage
      ? "is HTML, not WebAssembly: is its address right?"
      : `could not be loaded as WebAssembly that tickwire_wasm_step built: ${(cause as Error).message}`;
    throw new TypeError(`${name} ${mistake}`, { cause });
  }
}
