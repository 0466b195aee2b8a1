// The half of launcher.py that runs in Node: node launcher.mjs NAME.mjs RUNS
//
// It prints the signature, reads the inputs, and prints the outputs, each as a line of JSON.
// A typed array is written as {array: "Float32Array", base64}, and a Map as {keys, values}.

import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

function revive(value) {
  if (Array.isArray(value)) return value.map(revive);
  if (typeof value !== "object" || value === null) return value;
  if (value.keys) {
    const [keys, values] = [value.keys, value.values].map((tensor) => revive(tensor).data);
    return new Map(Array.from(keys, (key, i) => [key, values[i]]));
  }
  if (value.shape) return { shape: value.shape, data: revive(value.data) };
  return new globalThis[value.array](new Uint8Array(Buffer.from(value.base64, "base64")).buffer);
}

function replace(_, value) {
  if (typeof value === "bigint") return String(value);
  if (value instanceof Map) return { keys: [...value.keys()], values: [...value.values()] };
  if (!ArrayBuffer.isView(value)) return value;
  return { base64: Buffer.from(value.buffer).toString("base64") };
}

function timeOf(run) {
  const start = performance.now();
  run();
  return performance.now() - start;
}

const [file, runs] = process.argv.slice(2);
const model = await (await import(pathToFileURL(file))).load();
console.log(JSON.stringify({ inputs: model.inputs, outputs: model.outputs }));

const given = Object.entries(await json(process.stdin));
const inputs = Object.fromEntries(given.map(([name, value]) => [name, revive(value)]));
const outputs = model.run(inputs);
const times = Array.from({ length: Number(runs) }, () => timeOf(() => model.run(inputs)));
console.log(JSON.stringify({ outputs, times }, replace));
