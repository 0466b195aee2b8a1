// Spells a model's inputs and outputs as the fields of TypeScript interfaces.

// A type that JavaScript lacks is held as its bits.
function arrayOf(element) {
  if (element === "string") return "string[]";
  const [, kind, bits] = /^([a-z]+)(\d*)/.exec(element);
  if (kind === "complex") return `Float${bits / 2}Array`;
  if (kind === "float" && bits >= 32) return `Float${bits}Array`;
  const name = `${kind === "int" && bits >= 8 ? "Int" : "Uint"}${Math.max(bits, 8)}Array`;
  return bits === "64" ? `Big${name}` : name;
}

function scalarOf(element) {
  if (element === "string") return "string";
  return element.endsWith("int64") ? "bigint" : "number";
}

function typeOf(type, dataOf) {
  const [, container, inner] = /^(\w+)\((.*)\)$/.exec(type) ?? [];
  if (container === "optional") return `${typeOf(inner, dataOf)} | null`;
  if (container === "sequence") return `${typeOf(inner, dataOf)}[]`;
  if (container === "map") return `Map<${inner.split(",").map(scalarOf).join(", ")}>`;
  return `Tensor<${dataOf(type)}>`;
}

function field({ name, type, shape }, declaration) {
  const comment = `${type}${shape ? `[${shape}]` : ""}`.replaceAll("*/", "* /");
  return `  /** ${comment} */\n  ${JSON.stringify(name)}${declaration};\n`;
}

export function inputField(info) {
  const { type, shape } = info;
  const dataOf = (element) =>
    element === "uint8" ? "Uint8Array | Uint8ClampedArray" : arrayOf(element);
  const mayBeBare = !type.includes("(") && shape?.every(Number.isInteger);
  const declared = typeOf(type, dataOf) + (mayBeBare ? ` | ${dataOf(type)}` : "");
  return field(info, `${type.startsWith("optional") ? "?" : ""}: ${declared}`);
}

export function outputField(info) {
  return field(info, `: ${typeOf(info.type, arrayOf)}`);
}
