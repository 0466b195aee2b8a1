"""How the parts of a spec are spelled in C++. The templates only print what these return."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from codegen.model import Attribute, AttributeType, Default, Kernels, Operand, Spec, Use, Version
from codegen.source import SpecError
from codegen.value_types import ValueType, by_container

_KEYWORDS = frozenset(
    """alignas alignof and asm auto bitand bitor bool break case catch char class compl concept
    const consteval constexpr constinit continue decltype default delete do double else enum
    explicit export extern false float for friend goto if inline int long mutable namespace new
    noexcept not nullptr operator or private protected public register requires return short
    signed sizeof static struct switch template this throw true try typedef typeid typename union
    unsigned using virtual void volatile while xor""".split()  # noqa: SIM905
)

_FIELD_TYPES = {
    AttributeType.INT: "int64_t",
    AttributeType.BOOL: "bool",
    AttributeType.AXIS: "Axis",
    AttributeType.ELEMENT_TYPE: "ElementType",
    AttributeType.FLOAT: "float",
    AttributeType.STRING: "std::string",
    AttributeType.INTS: "std::vector<int64_t>",
    AttributeType.FLOATS: "std::vector<float>",
    AttributeType.STRINGS: "std::vector<std::string>",
    AttributeType.TENSOR: "Tensor",
    AttributeType.SPARSE_TENSOR: "Tensor",
    AttributeType.GRAPH: "Body",
    AttributeType.TYPE: "ValueType",
    AttributeType.ACTIVATION: "const ActivationDef*",
}

_STORAGE_TYPES = {
    "float32": "float",
    "float64": "double",
    "bool": "bool",
    "string": "std::string_view",
    "complex64": "Complex<float>",
    "complex128": "Complex<double>",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def camel(name: str) -> str:
    words = re.findall(r"[A-Za-z0-9]+", name)
    return "".join(w.capitalize() if w.isupper() else w[0].upper() + w[1:] for w in words)


def field(member: Attribute | Operand) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", member.name).lower()
    return f"{name}_" if name in _KEYWORDS else name


def group_class(group: str) -> str:
    return f"{camel(group)}Attributes"


def groups(version: Version) -> list[str]:
    return list(dict.fromkeys(each.group for each in version.attributes if each.group))


def path(attribute: Attribute) -> str:
    """From the op class to the attribute's field."""
    return f"{attribute.group}.{field(attribute)}" if attribute.group else field(attribute)


_BUILT_IN_DOMAINS = ("", "tenon", "ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training")


def namespace(spec: Spec) -> str:
    """Within tenon::ops. Another domain's operator may have the name of one of the standard's."""
    if spec.domain in _BUILT_IN_DOMAINS:
        return ""
    return "domain_" + re.sub(r"[^A-Za-z0-9]+", "_", spec.domain)


def qualified(spec: Spec, name: str) -> str:
    return f"{namespace(spec)}::{name}" if namespace(spec) else name


def in_namespace(spec: Spec, declaration: str) -> str:
    return f"namespace {namespace(spec)} {{ {declaration} }}" if namespace(spec) else declaration


def op_class(spec: Spec) -> str:
    return qualified(spec, f"{spec.name}Op")


def unique_name(spec: Spec, name: str) -> str:
    """For what is not in the operator's namespace."""
    return name + camel(namespace(spec))


def check_names(spec: Spec) -> None:
    """Names that differ in a spec must still differ as fields and enumerators."""
    newest = spec.newest
    for members in (newest.inputs, newest.outputs, newest.attributes):
        seen: dict[str, str] = {}
        for member in members:
            if (other := seen.setdefault(field(member), member.name)) != member.name:
                raise SpecError(member.location, f"`{member.name}` is too like `{other}`")
    for attribute in newest.attributes:
        if not attribute.group and any(a.group == field(attribute) for a in newest.attributes):
            raise SpecError(attribute.location, f"`{attribute.name}` is too like a group's name")
        if len(set(map(camel, attribute.values))) < len(attribute.values):
            raise SpecError(attribute.location, f"the values of `{attribute.name}` are too alike")


def element_name(element: str) -> str:
    """As in BFloat16, Float8E4M3FN or Uint8."""
    return re.sub(r"e\d.*", lambda m: m[0].upper(), element.capitalize()).replace("Bf", "BF")


def element_type(element: str | None) -> str:
    return f"ElementType::k{element_name(element or 'undefined')}"


def storage_type(element: str) -> str:
    return _STORAGE_TYPES.get(element) or element_name(element)


def value_type(kind: ValueType) -> str:
    parts = [f".element = {element_type(kind.element)}"] if kind.element else []
    parts += [f".map_key = {element_type(kind.map_key)}"] if kind.map_key else []
    parts += [".sequence = true"] if kind.sequence else []
    parts += [".optional = true"] if kind.optional else []
    return f"{{{', '.join(parts)}}}"


def literal(value: Default) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join(map(literal, value))}}}"
    return f"{value!r}F" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def field_type(attribute: Attribute) -> str:
    plain = _FIELD_TYPES.get(attribute.type) or camel(attribute.name)
    is_pointer = attribute.type == AttributeType.ACTIVATION
    return f"std::optional<{plain}>" if attribute.may_be_absent and not is_pointer else plain


def field_value(attribute: Attribute, value: Default | None) -> str:
    """A value of the attribute's field, as it is written inside the op class."""
    if value is None:
        return "{}"
    if attribute.type == AttributeType.ENUM:
        return f"{camel(attribute.name)}::k{camel(str(value))}"
    if attribute.type == AttributeType.ELEMENT_TYPE:
        return element_type(str(value))
    return literal(value)


def enumerator(spec: Spec, attribute: Attribute, value: Default) -> str:
    owner = group_class(attribute.group) if attribute.group else op_class(spec)
    return f"ops::{owner}::{field_value(attribute, value)}"


def other_value(spec: Spec, attribute: Attribute) -> str:
    """A value that the field does not have by default, if the attribute has two."""
    default = attribute.default
    if attribute.type == AttributeType.ENUM:
        unset = default or attribute.values[0]
        value = next((each for each in attribute.values if each != unset), unset)
        return enumerator(spec, attribute, value)
    return {
        AttributeType.INT: "8" if default == 7 else "7",
        AttributeType.AXIS: "Axis(8)" if default == 7 else "Axis(7)",
        AttributeType.BOOL: literal(not default),
        AttributeType.ELEMENT_TYPE: element_type("int8" if default == "int16" else "int16"),
        AttributeType.FLOAT: "0.375F" if default == 0.625 else "0.625F",
        AttributeType.STRING: literal(f"not {default}"),
        AttributeType.INTS: "std::vector<int64_t>{5, 7, 3}",
        AttributeType.FLOATS: "std::vector<float>{0.625F, -3}",
        AttributeType.STRINGS: 'std::vector<std::string>{"mortise"}',
        AttributeType.ACTIVATION: "&kSomeActivation",
        AttributeType.GRAPH: "Body{7}",
        AttributeType.TYPE: "ValueType{ElementType::kInt16}",
    }.get(attribute.type, "Tensor::Scalar(0.625F)")


@dataclass(frozen=True)
class OperandField:
    declaration: str
    binding: str


def operand_field(version: Version, operand: Operand, position: int) -> OperandField:
    held = "TensorIn<Slot>" if version.holds_tensor(operand) else "Slot"
    if operand.variadic:
        kind, binding = f"Variadic<{held}, Slot>", f"{{all, {position}}}"
    elif operand.optional:
        kind, binding = f"{held}*", f"OperandAt<{held}>(all, {position})"
    else:
        kind, binding = f"{held}&", f"*OperandAt<{held}>(all, {position})"
    return OperandField(f"{kind} {field(operand)}", binding)


def _input(spec: Spec, name: str) -> str:
    """A required input of the node, or the first of a variadic one."""
    operand = next(each for each in spec.newest.inputs if each.name == name)
    return f"node.in.{field(operand)}{'[0]' if operand.variadic else ''}"


def pointer(side: str, operand: Operand) -> str:
    return f"{'' if operand.optional else '&'}node.{side}.{field(operand)}"


def type_assignments(spec: Spec) -> list[str]:
    """The statements that give the outputs the types which the spec implies."""
    statements = []
    for output in spec.newest.outputs:
        source = spec.newest.type_source(output)
        if isinstance(source, Operand):
            value = f"{_input(spec, source.name)}.type"
        elif isinstance(source, Attribute):
            value = f"{{node.op.{field(source)}}}"
        elif isinstance(source, ValueType):
            value = value_type(source)
        else:
            continue
        target = f"node.out.{field(output)}"
        if output.variadic:
            statements.append(f"for (Fact& each : {target}) each.type = {value};")
        elif output.optional:
            statements.append(f"if ({target} != nullptr) {target}->type = {value};")
        else:
            statements.append(f"{target}.type = {value};")
    return statements


def declared_checks(spec: Spec) -> list[str]:
    """The calls that check the ranks and axes which the spec declares."""
    checks = []
    for operand in spec.newest.inputs:
        if operand.rank:
            least, most = operand.rank
            bounds = f"{least}, {'kAnyRank' if most is None else most}"
            checks.append(f'CheckRank("{operand.name}", {pointer("in", operand)}, {bounds})')
    for axis in spec.newest.attributes:
        if axis.of:
            function = "CheckAxisOrEnd" if axis.past_end else "CheckAxis"
            checks.append(f"{function}(node.op.{field(axis)}, {_input(spec, axis.of)})")
    return checks


def relation_call(spec: Spec) -> str:
    relation = spec.relation
    if not relation.arguments:
        return f"{relation.function}(node)"
    if relation.function == "broadcast":
        inputs = _input_set(spec, relation.arguments)
        return f"InferBroadcast(inference, {inputs})"
    arguments = ", ".join(_input(spec, name) for name in relation.arguments)
    return f"Infer{camel(relation.function)}(inference, {arguments})"


def _input_set(spec: Spec, names: Collection[str]) -> str:
    bits = 0
    for position, operand in enumerate(spec.newest.inputs):
        if operand.name in names:
            bits |= 2**32 - 2**position if operand.variadic else 2**position
    return f"InputSet{{{bits:#b}}}"


def input_sets(spec: Spec) -> dict[str, str]:
    """The members of Behavior that list inputs, for those that list any."""
    users = {use: [o.name for o in spec.newest.inputs if o.use == use] for use in Use}
    if spec.traits.elementwise:
        users[Use.REUSABLE] += [o.name for o in spec.newest.inputs if not o.use and not o.variadic]
    return {use: _input_set(spec, names) for use, names in users.items() if names}


def kernel_class(spec: Spec, kernels: Kernels) -> str:
    return f"{spec.name}{camel(kernels.backend)}"


@dataclass(frozen=True)
class KernelSymbol:
    name: str
    element: str | None
    implementation: str


def kernel_symbols(spec: Spec, kernels: Kernels) -> list[KernelSymbol]:
    base = kernel_class(spec, kernels)
    if kernels.by is None:
        return [KernelSymbol(f"k{base}", None, base)]
    return [
        KernelSymbol(f"k{base}{element_name(each)}", each, f"{base}<{storage_type(each)}>")
        for each in kernels.types
    ]


def view_symbol(spec: Spec) -> KernelSymbol:
    return KernelSymbol(f"k{spec.name}View", None, "")


def selector(spec: Spec, kernels: Kernels) -> str:
    """The operand whose element type picks one of the kernels."""
    for is_output, operands in enumerate((spec.newest.inputs, spec.newest.outputs)):
        for position, operand in enumerate(operands):
            if operand.type == kernels.by and operand.at_least > 0:
                return (
                    f"{{{literal(bool(is_output))}, {literal(operand.stays_narrow)}, {position}}}"
                )
    return "{}"


def type_groups(types: Iterable[ValueType]) -> list[str]:
    return [
        f"{{{value_type(kind)}, ElementSet({{{', '.join(map(element_type, names))}}})}}"
        for kind, names in by_container(types).items()
    ]
