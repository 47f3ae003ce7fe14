/** The WebAssembly module, gzipped and in Base64. bundle.mjs writes it. */
export declare const packedModule: string;
