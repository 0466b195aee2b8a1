// Makes the files that a model ships as, from its linked module:
//
//   node package.mjs WASM_OPT LINKED STEM embed|file
//
// It reads STEM.weights, and writes STEM.wasm, STEM.mjs and STEM.d.mts.

import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

import { inputField, outputField } from "./declare.mjs";

// What the compiler emits. A stripped module does not list them.
const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

// Engines refuse a module of over 1 GiB. A load copies the weights into a memory of 4 GB, and
// packs them there.
function checkWeights(file, embeds) {
  const { size } = statSync(file);
  if (size <= (embeds ? 1e9 : 2e9)) return;
  const limits = 'WebAssembly takes 1 GB of embedded weights, or 2 GB with weights = "file"';
  throw new Error(`${file} has ${size} bytes; ${limits}`);
}

function checkImports(file, name) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(file)));
  const calls = imports.filter(({ module }) => module !== "host").map((each) => each.name);
  if (calls.length === 0) return;
  throw new Error(`a kernel of ${name} calls the operating system: ${calls.join(", ")}`);
}

function leb128(number) {
  return number < 128 ? [number] : [128 | (number & 127), ...leb128(number >>> 7)];
}

function appendSection(file, title, contents) {
  const name = Buffer.from(title);
  const head = [...leb128(name.length), ...name];
  appendFileSync(file, Buffer.from([0, ...leb128(head.length + contents.length), ...head]));
  appendFileSync(file, contents);
}

function render(template, file, values) {
  const text = readFileSync(new URL(template, import.meta.url), "utf8");
  writeFileSync(file, text.replace(/\$([A-Z]+)/g, (_, key) => values[key]));
}

// Bazel shows all that is printed, and a stack would bury the message.
process.on("uncaughtException", (error) => {
  console.error(`error: ${error.message}`);
  process.exit(1);
});

const [wasmOpt, linked, stem, weights] = process.argv.slice(2);
const name = basename(stem);
const embeds = weights === "embed";
const urlOf = (suffix) => JSON.stringify(`./${encodeURIComponent(name)}${suffix}`);

checkWeights(`${stem}.weights`, embeds);
checkImports(linked, name);

const features = FEATURES.map((feature) => `--enable-${feature}`);
// The first kilobyte is the far end of the stack.
const options = [...features, "-Os", "--low-memory-unused"];
execFileSync(wasmOpt, [...options, linked, "-o", `${stem}.wasm`], { stdio: "inherit" });
appendSection(`${stem}.wasm`, `tenon:${name}`, embeds ? readFileSync(`${stem}.weights`) : "");

render("loader.mjs", `${stem}.mjs`, {
  NAME: JSON.stringify(name),
  WASM: urlOf(".wasm"),
  WEIGHTS: embeds ? "null" : `() => new URL(${urlOf(".weights")}, import.meta.url)`,
});

// This also stops the build of a model that cannot load, as for want of memory.
const { load } = await import(pathToFileURL(`${stem}.mjs`));
const model = await load();
render("declarations.d.mts", `${stem}.d.mts`, {
  INPUTS: model.inputs.map(inputField).join(""),
  OUTPUTS: model.outputs.map(outputField).join(""),
  OPTIONS: `  wasm?: Source;\n${embeds ? "" : "  weights?: Source;\n"}`,
});
