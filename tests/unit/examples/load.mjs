import { register } from "tsx/esm/api";

register();

/** One of the examples' TypeScript modules, such as "racing/game". */
export const load = (name) => import(`../../../examples/${name}.ts`);
