// The types of a model that Tenon has compiled to WebAssembly.

export interface Inputs {
$INPUTS}

export interface Outputs {
$OUTPUTS}

/** Dense and row-major. */
export interface Tensor<Data> {
  shape: readonly number[];
  data: Data;
}

export interface ValueInfo {
  readonly name: string;
  /** Such as "float32" or "sequence(int64)". */
  readonly type: string;
  /** An open dimension is its name, or "?". Null if even the rank is open. */
  readonly shape: readonly (number | string)[] | null;
}

export interface Model {
  readonly inputs: readonly ValueInfo[];
  readonly outputs: readonly ValueInfo[];
  /** Copies the inputs in and the outputs out, and blocks until it is done. */
  run(inputs: Inputs): Outputs;
}

/** A file's URL or its bytes. In Node, a string may also be a path. */
export type Source = string | URL | ArrayBufferLike | ArrayBufferView;

/** By default, files are looked for beside the .mjs file. */
export interface LoadOptions {
$OPTIONS}

export function load(options?: LoadOptions): Promise<Model>;
