import { register } from "tsx/esm/api";

register();

/** Imports a TypeScript module of the examples, such as "web/labels". */
export const load = (path) => import(`../../../examples/${path}.ts`);
