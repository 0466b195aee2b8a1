// Loads and runs a model that Tenon has compiled to WebAssembly.

const NAME = $NAME;
// Bundlers find a file only by a URL that is spelled out like this. These are functions, since
// some leave no import.meta.url, and then the options name the files.
const WASM = () => new URL($WASM, import.meta.url);
// Null if the weights are inside the .wasm file.
const WEIGHTS = $WEIGHTS;

// By element type: ONNX's number for it, the array that holds it, and its bits if they are
// fewer than that array's.
const TYPES = {
  float32: [1, Float32Array],
  uint8: [2, Uint8Array],
  int8: [3, Int8Array],
  uint16: [4, Uint16Array],
  int16: [5, Int16Array],
  int32: [6, Int32Array],
  int64: [7, BigInt64Array],
  string: [8, Array],
  bool: [9, Uint8Array, 1],
  float16: [10, Uint16Array],
  float64: [11, Float64Array],
  uint32: [12, Uint32Array],
  uint64: [13, BigUint64Array],
  complex64: [14, Float32Array],
  complex128: [15, Float64Array],
  bfloat16: [16, Uint16Array],
  float8e4m3fn: [17, Uint8Array],
  float8e4m3fnuz: [18, Uint8Array],
  float8e5m2: [19, Uint8Array],
  float8e5m2fnuz: [20, Uint8Array],
  uint4: [21, Uint8Array, 4],
  int4: [22, Uint8Array, 4],
  float4e2m1: [23, Uint8Array, 4],
  float8e8m0: [24, Uint8Array],
  uint2: [25, Uint8Array, 2],
  int2: [26, Uint8Array, 2],
  float6e2m3: [27, Uint8Array, 6],
  float6e3m2: [28, Uint8Array, 6],
};

// Unlike instanceof, this knows the arrays of another frame.
const classOf = (value) => Object.prototype.toString.call(value).slice(8, -1);
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const quoted = (names) => names.map((name) => `"${name}"`).join(", ") || "none";
const viewOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

// "map(string,float32)" gives ["map", "string,float32"], and "float32" nothing.
const containerOf = (type) => /^(\w+)\((.*)\)$/.exec(type)?.slice(1) ?? [];

// The entries that a tensor takes in its array.
const lengthOf = (type, shape) =>
  shape.reduce((product, extent) => product * extent, type.startsWith("complex") ? 2 : 1);

async function read(source) {
  if (ArrayBuffer.isView(source)) return viewOf(source);
  if (classOf(source).endsWith("ArrayBuffer")) return new Uint8Array(source);
  if (!["String", "URL"].includes(classOf(source))) {
    throw new TypeError(`a file is given by its URL or its bytes, not by ${classOf(source)}`);
  }
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files && /^file:/.test(source)) return files.readFile(new URL(source));
  if (files && !/^(https?|data|blob):/.test(source)) return files.readFile(source);
  const response = await fetch(source).catch((cause) => {
    throw new Error(`cannot fetch ${source}: ${cause.message}`, { cause });
  });
  if (!response.ok) throw new Error(`cannot fetch ${source}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function compile(source) {
  return WebAssembly.compile(await read(source)).catch((cause) => {
    const name = /^(String|URL)$/.test(classOf(source)) ? source : "the bytes given";
    throw new Error(`cannot compile ${name} as WebAssembly: ${cause.message}`, { cause });
  });
}

class Model {
  #wasm;
  #failure;

  static async start(module, weights) {
    const model = new Model();
    const host = {
      weightsSize: () => BigInt(weights.length),
      readWeights: (target, offset, size) =>
        model.#bytes(target, size).set(weights.subarray(offset, offset + size)),
      randomSeed: () => crypto.getRandomValues(new BigInt64Array(1))[0],
      stop: (why, size) => {
        throw new WebAssembly.RuntimeError(model.#decode(why, size));
      },
    };
    const wasm = (model.#wasm = (await WebAssembly.instantiate(module, { host })).exports);
    wasm.__wasm_call_ctors();
    model.#check(wasm.load());
    // The module has its own copy, and `host` would keep this one alive.
    weights = null;
    const inputs = (model.inputs = model.#describe(false));
    const outputs = (model.outputs = model.#describe(true));
    // Frameworks wrap their state in a Proxy, through which no private member is found.
    return Object.freeze({ inputs, outputs, run: (values) => model.run(values) });
  }

  run(inputs) {
    if (this.#failure) throw new Error(`load ${NAME} again: it stopped with ${this.#failure}`);
    const names = this.inputs.map(({ name }) => name);
    if (classOf(inputs) !== "Object") {
      throw new TypeError(`run takes an object with the inputs ${quoted(names)}`);
    }
    const unknown = Object.keys(inputs).find((name) => !names.includes(name));
    if (unknown !== undefined) {
      throw new TypeError(`the model has no input "${unknown}"; its inputs are ${quoted(names)}`);
    }
    const wasm = this.#wasm;
    try {
      for (const info of this.inputs) this.#pushInput(info, inputs[info.name]);
      this.#check(wasm.run());
      return Object.fromEntries(
        this.outputs.map(({ name, type }, i) => [name, this.#value(type, wasm.value(i))]),
      );
    } catch (error) {
      // It left the C++ halfway, so nothing there can be trusted.
      if (error instanceof WebAssembly.RuntimeError) this.#failure = error;
      throw error;
    } finally {
      if (!this.#failure) wasm.clear();
    }
  }

  // Memory that grows leaves older views empty, and addresses above 2 GB come as negative.
  #bytes(address, size) {
    return new Uint8Array(this.#wasm.memory.buffer, address >>> 0, size);
  }

  #decode(address, size) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.#bytes(address, size));
  }

  #text() {
    return this.#decode(this.#wasm.textData(), this.#wasm.textSize());
  }

  #check(succeeded) {
    if (!succeeded) throw new Error(this.#text());
  }

  #describe(isOutput) {
    const wasm = this.#wasm;
    const infos = [];
    for (let info; (info = wasm.info(isOutput, infos.length)); ) {
      wasm.infoName(info);
      const name = this.#text();
      wasm.infoType(info);
      const type = this.#text();
      const rank = wasm.infoRank(info);
      const shape = times(rank, (axis) => {
        const extent = wasm.infoExtent(info, axis);
        return extent < 0 ? this.#text() || "?" : Number(extent);
      });
      infos.push(Object.freeze({ name, type, shape: rank < 0 ? null : Object.freeze(shape) }));
    }
    return Object.freeze(infos);
  }

  #pushInput({ name, type, shape }, value) {
    const isBare = ArrayBuffer.isView(value) || Array.isArray(value);
    const isFixed = type in TYPES && shape?.every(Number.isInteger);
    try {
      this.#push(type, isBare && isFixed ? { shape, data: value } : value);
    } catch (error) {
      error.message = `input "${name}", ${type}${shape ? `[${shape}]` : ""}: ${error.message}`;
      throw error;
    }
  }

  #push(type, value) {
    const [container, inner] = containerOf(type);
    if (container === "optional") {
      return value == null ? this.#wasm.pushNone() : this.#push(inner, value);
    }
    if (value == null) throw new TypeError("it is missing");
    if (!container) return this.#pushTensor(type, value);
    const wanted = container === "map" ? "Map" : "Array";
    if (classOf(value) !== wanted) throw new TypeError(`expected ${wanted}, got ${classOf(value)}`);
    if (container === "map") {
      const [keyType, valueType] = inner.split(",");
      this.#pushList(keyType, [...value.keys()]);
      this.#pushList(valueType, [...value.values()]);
      return this.#wasm.pushMap();
    }
    for (const item of value) this.#push(inner, item);
    this.#wasm.pushSequence(value.length);
  }

  #pushList(type, list) {
    const data = TYPES[type][1].from(list);
    // An array converts or wraps whatever it is given.
    const isFloat = type.startsWith("float");
    const isOdd = (item, i) => (isFloat ? typeof item !== "number" : item !== data[i]);
    const odd = list.findIndex(isOdd);
    if (odd >= 0) throw new TypeError(`the ${typeof list[odd]} ${list[odd]} is no ${type}`);
    this.#pushTensor(type, { shape: [list.length], data });
  }

  #pushTensor(type, { shape, data }) {
    const wasm = this.#wasm;
    const [number, { name: wanted }, bits] = TYPES[type];
    if (!Array.isArray(shape) || !data) throw new TypeError("a tensor is given as { shape, data }");
    if (![...shape].every((extent) => Number.isSafeInteger(extent) && extent >= 0)) {
      throw new TypeError(`the shape [${shape}] must hold whole numbers, none negative or a bigint`);
    }
    if (classOf(data).replace("Clamped", "") !== wanted) {
      throw new TypeError(`expected its data as ${wanted}, got ${classOf(data)}`);
    }
    const length = lengthOf(type, shape);
    if (data.length !== length) {
      throw new RangeError(`the shape [${shape}] needs ${length} elements, got ${data.length}`);
    }
    if (bits && data.some((element) => element >> bits)) {
      throw new RangeError(`its elements must be from 0 to ${2 ** bits - 1}`);
    }
    for (const extent of shape) wasm.addExtent(BigInt(extent));
    this.#check(wasm.pushTensor(number));
    const tensor = wasm.value(-1);
    if (type !== "string") return this.#bytes(wasm.data(tensor), data.byteLength).set(viewOf(data));
    for (const [i, string] of data.entries()) {
      if (typeof string !== "string") throw new TypeError(`element ${i} is not a string`);
      const utf8 = new TextEncoder().encode(string);
      this.#check(wasm.reserveString(i, utf8.length));
      this.#bytes(wasm.stringData(tensor, i), utf8.length).set(utf8);
    }
  }

  #value(type, value) {
    const wasm = this.#wasm;
    const [container, inner] = containerOf(type);
    if (container === "optional") return wasm.isNone(value) ? null : this.#value(inner, value);
    if (container === "sequence") {
      return times(wasm.itemCount(value), (i) => this.#value(inner, wasm.item(value, i)));
    }
    if (container === "map") {
      const part = (each, i) => this.#value(each, wasm.item(value, i)).data;
      const [keys, values] = inner.split(",").map(part);
      return new Map(times(keys.length, (i) => [keys[i], values[i]]));
    }
    const shape = times(wasm.rank(value), (axis) => Number(wasm.extent(value, axis)));
    const length = lengthOf(type, shape);
    if (type === "string") {
      const string = (i) => this.#decode(wasm.stringData(value, i), wasm.stringSize(value, i));
      return { shape, data: times(length, string) };
    }
    const data = new TYPES[type][1](length);
    viewOf(data).set(this.#bytes(wasm.data(value), data.byteLength));
    return { shape, data };
  }
}

export async function load(options = {}) {
  const known = WEIGHTS ? ["wasm", "weights"] : ["wasm"];
  if (classOf(options) !== "Object" || Object.keys(options).some((key) => !known.includes(key))) {
    throw new TypeError(`the options of ${NAME} are an object with ${quoted(known)}`);
  }
  const [module, weights] = await Promise.all([
    compile(options.wasm ?? WASM()),
    WEIGHTS && read(options.weights ?? WEIGHTS()),
  ]);
  // The section marks the module as this model's, and holds any embedded weights.
  const [section] = WebAssembly.Module.customSections(module, `tenon:${NAME}`);
  if (!section) throw new Error(`the module is not that of ${NAME}`);
  return Model.start(module, weights ?? new Uint8Array(section));
}
