// What a model's ES module does for its callers. module_test.py runs it, in the models' folder.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";

const load = async (name, options) => (await import(pathToFileURL(`${name}.mjs`))).load(options);
const tensor = (Type, values, shape = [values.length]) => ({ shape, data: Type.from(values) });

// The exports of the latest instance.
let exported;
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (...rest) => {
  const instance = await instantiate(...rest);
  exported = instance.exports;
  return instance;
};

const SCALE = {
  x: tensor(Float32Array, [1, 2, 3], [1, 3]),
  bytes: tensor(Uint8Array, [8, 9], [1, 2]),
};
const SCALED = { y: tensor(Float32Array, [2, 6, 12], [1, 3]), same: SCALE.bytes };

const KINDS = {
  text: tensor(Array, ["", "\ufeffé\0😀"]),
  flags: tensor(Uint8Array, [1, 0]),
  count: tensor(BigInt64Array, [2n ** 62n + 1n], []),
  nibbles: tensor(Uint8Array, [7, 15]),
  half: tensor(Uint16Array, [0x3e00]),
  point: tensor(Float32Array, [1, -2], [1]),
  list: [tensor(Float32Array, [1, 2]), tensor(Float32Array, [])],
  table: new Map([[7n, 0.5]]),
};

test("it describes its inputs and outputs", async () => {
  const { inputs, outputs } = await load("scale");
  assert.deepEqual(inputs, [
    { name: "x", type: "float32", shape: [1, 3] },
    { name: "bytes", type: "uint8", shape: ["n", 2] },
  ]);
  assert.deepEqual(outputs[0], { name: "y", type: "float32", shape: [1, 3] });
});

test("it takes the arrays that callers have", async () => {
  const model = await load("scale");
  for (const change of [
    {},
    { x: Float32Array.of(1, 2, 3) },
    { x: Float32Array.of(0, 1, 2, 3, 4).subarray(1, 4) },
    { x: runInNewContext("({ shape: [1, 3], data: Float32Array.of(1, 2, 3) })") },
    { bytes: tensor(Uint8ClampedArray, [8, 9], [1, 2]) },
    { bytes: tensor(Buffer, [8, 9], [1, 2]) },
  ]) {
    assert.deepEqual(model.run({ ...SCALE, ...change }), SCALED);
  }
});

test("outputs outlast later runs and the growth of memory", async () => {
  const model = await load("scale");
  const first = model.run(SCALE);
  model.run({ x: new Float32Array(3), bytes: { shape: [1e7, 2], data: new Uint8Array(2e7) } });
  assert.deepEqual(first, SCALED);
});

test("every kind of value goes in and comes out", async () => {
  const model = await load("kinds");
  const { noise, ...outputs } = model.run(KINDS);
  assert.deepEqual(outputs, {
    doubled: tensor(Array, ["", "\ufeffé\0😀\ufeffé\0😀"]),
    flipped: tensor(Uint8Array, [0, 1]),
    negated: tensor(BigInt64Array, [-(2n ** 62n) - 1n], []),
    numbers: tensor(Float32Array, [7, -1]),
    wide: tensor(Float32Array, [1.5]),
    same: KINDS.point,
    longer: [...KINDS.list, tensor(Float32Array, [1.5])],
    kept: null,
    named: [new Map(Object.entries({ five: 0, seven: 0.5 }))],
  });
  const maybe = tensor(Float32Array, [4]);
  assert.deepEqual(model.run({ ...KINDS, maybe }).kept, maybe);
  assert.notDeepEqual((await load("kinds")).run(KINDS).noise, noise);
});

const bytes = (shape, length) => ({ bytes: { shape, data: new Uint8Array(length) } });

const WRONG = [
  ["scale", { x: undefined }, /input "x", float32\[1,3\]: it is missing/],
  ["scale", { z: SCALE.x }, /no input "z"; its inputs are "x", "bytes"/],
  ["scale", { x: [1, 2, 3] }, /"x".*expected its data as Float32Array, got Array/],
  ["scale", { x: new Float64Array(3) }, /"x".*as Float32Array, got Float64Array/],
  ["scale", { x: new Float32Array(4) }, /"x".*\[1,3\] needs 3 elements, got 4/],
  ["scale", { x: 5 }, /"x".*given as { shape, data }/],
  ["scale", { x: tensor(Float32Array, [1, 2, 3]) }, /"x" expects float32\[1,3\], got float32\[3\]/],
  ["scale", { bytes: new Uint8Array(2) }, /"bytes".*given as { shape, data }/],
  ["scale", bytes([-1, -2], 2), /must hold whole numbers/],
  ["scale", bytes([0.5, 4], 2), /must hold whole numbers/],
  ["scale", bytes(["1", 2], 2), /must hold whole numbers/],
  ["scale", bytes([2 ** 32 + 1, 2], 2), /needs 8589934594 elements, got 2/],
  ["scale", bytes([2 ** 32, 0], 0), /"bytes".*\[4294967296,0\].*32-bit/],
  ["scale", bytes([2 ** 30, 2], 2 ** 31), /"bytes".*2147483648 bytes.*32-bit/],
  ["kinds", { text: tensor(Array, ["a", 1]) }, /"text".*element 1 is not a string/],
  ["kinds", { flags: Uint8Array.of(0, 2) }, /"flags".*from 0 to 1/],
  ["kinds", { nibbles: Uint8Array.of(0, 16) }, /"nibbles".*from 0 to 15/],
  ["kinds", { list: KINDS.list[0] }, /"list".*expected Array, got Object/],
  ["kinds", { list: [KINDS.list[0], null] }, /"list".*it is missing/],
  ["kinds", { table: { 7: 0.5 } }, /"table".*expected Map, got Object/],
  ["kinds", { table: new Map([[7n, "a"]]) }, /"table".*the string a is no float32/],
  ["kinds", { table: new Map([[2n ** 64n, 1]]) }, /"table".*18446744073709551616 is no int64/],
];

for (const [name, change, message] of WRONG) {
  test(`it refuses an input with ${message}, and runs on`, async () => {
    const model = await load(name);
    const right = name === "scale" ? SCALE : KINDS;
    const before = model.run(right);
    assert.throws(() => model.run({ ...right, ...change }), message);
    assert.deepEqual({ ...model.run(right), noise: 0 }, { ...before, noise: 0 });
  });
}

test("it refuses inputs without names", async () => {
  const model = await load("scale");
  for (const inputs of [undefined, SCALE.x.data, [SCALE.x], new Map()]) {
    assert.throws(() => model.run(inputs), /an object with the inputs "x", "bytes"/);
  }
});

const shapeOf = (...extents) => ({ shape: BigInt64Array.from(extents, BigInt) });

for (const [what, extents, message] of [
  ["an extent that would be cut to 1", [1, 2 ** 32 + 1], /float32\[1,4294967297\].*32-bit/],
  ["a count of bytes that would be cut to 0", [2 ** 15, 2 ** 15], /4294967296 bytes.*32-bit/],
  ["an arena of tensors that each fit", [1, 4e8], /cannot allocate.*32-bit/],
]) {
  test(`it refuses ${what}, and runs on`, async () => {
    const model = await load("large");
    assert.throws(() => model.run(shapeOf(...extents)), message);
    assert.deepEqual(model.run(shapeOf(2, 5)).y.data, Float32Array.of(6));
  });
}

test("it refuses scratch space that would be cut to 8 bytes", async () => {
  const model = await load("picky");
  const flags = { shape: [2 ** 29 + 1], data: new Uint8Array(2 ** 29 + 1) };
  assert.throws(() => model.run({ x: Float32Array.of(1), flags }), /4294967304 bytes.*32-bit/);
});

// Holds blocks of the latest instance's memory until its next run ends, as many as fit of each
// size. They are the bytes of strings that nothing writes, and so cost the machine nothing.
function occupy(sizes, most = Infinity) {
  const STRING = 8;
  exported.pushTensor(STRING);
  for (const size of sizes) for (let i = 0; i < most && exported.reserveString(0, size); ++i);
  // This is refused, and drops the tensor.
  exported.run();
}

test("it works in the upper half of its memory", async () => {
  const model = await load("scale");
  const bytes = { shape: [1e6, 2], data: new Uint8Array(2e6).map((_, i) => i % 251) };
  occupy([1.5e9], 2);
  assert(exported.memory.buffer.byteLength > 3e9);
  assert.deepEqual(model.run({ ...SCALE, bytes }), { ...SCALED, same: bytes });
});

test("it says when its memory is full, and runs on", async () => {
  const model = await load("scale");
  occupy([1e9, 1e8]);
  const large = { ...SCALE, ...bytes([1e8, 2], 2e8) };
  assert.throws(() => model.run(large), /cannot allocate 200000000 bytes$/);
  assert.deepEqual(model.run(SCALE), SCALED);
});

test("it stops for good if even a small allocation fails", async () => {
  const model = await load("scale");
  assert.throws(() => occupy([1e9, 1e7, 1e5, 1e3, 1]), /out of memory/);
  assert.throws(() => model.run(SCALE), /out of memory/);
  assert.throws(() => model.run(SCALE), /load scale again/);
});

test("runs leak nothing, whether they fail or not", async () => {
  const model = await load("kinds");
  const repeat = (count) => {
    for (let i = 0; i < count; ++i) {
      model.run({ ...KINDS, text: tensor(Array, Array(i % 5).fill("x".repeat(99))) });
      assert.throws(() => model.run({ ...KINDS, table: 0 }));
      assert.throws(() => model.run({ ...KINDS, flags: tensor(Uint8Array, [0]) }));
    }
    return exported.memory.buffer.byteLength;
  };
  // The smallest leak would take 16 bytes a run, and memory grows by 64 KiB.
  assert.equal(repeat(100), repeat(10_000));
});

test("it loads from paths, URLs and bytes", async () => {
  const alone = (file) => new Uint8Array(readFileSync(file)).buffer;
  const asText = (file) => pathToFileURL(file).href;
  const asData = (file) => `data:;base64,${readFileSync(file, "base64")}`;
  for (const source of [String, pathToFileURL, asText, asData, readFileSync, alone]) {
    const [wasm, weights] = [source("scale.wasm"), source("scale.weights")];
    const model = await load("scale", { wasm, weights });
    assert.deepEqual(model.run(SCALE), SCALED);
  }
});

test("it works where a bundler has left it no URL of its own", async () => {
  const module = await import(`data:text/javascript;base64,${readFileSync("scale.mjs", "base64")}`);
  const model = await module.load({ wasm: "scale.wasm", weights: "scale.weights" });
  assert.deepEqual(model.run(SCALE), SCALED);
});

test("it runs through a Proxy, and apart from its model", async () => {
  const model = await load("scale");
  const { run } = model;
  assert.deepEqual(run(SCALE), SCALED);
  assert.deepEqual(new Proxy(model, {}).run(SCALE), SCALED);
});

const WEIGHTS = readFileSync("scale.weights");

for (const [name, options, message] of [
  ["scale", { weights: "absent.weights" }, /no such file.*absent.weights/],
  ["scale", { weights: WEIGHTS.subarray(0, -1) }, /scale.weights: it is damaged/],
  ["scale", { weights: WEIGHTS.with(8, ~WEIGHTS[8]) }, /from another build/],
  ["scale", { weights: Buffer.from("<p>It was not found") }, /not a file of Tenon's weights/],
  ["scale", { weights: 5 }, /by its URL or its bytes, not by Number/],
  ["scale", { wasm: "large.wasm" }, /not that of scale/],
  ["scale", { wasm: "scale.mjs" }, /cannot compile scale.mjs as WebAssembly/],
  ["scale", { threads: 2 }, /an object with "wasm", "weights"/],
  ["scale", "scale.wasm", /an object with "wasm", "weights"/],
  ["large", { weights: WEIGHTS }, /an object with "wasm"$/],
]) {
  test(`a load fails with ${message}`, () => assert.rejects(load(name, options), message));
}
