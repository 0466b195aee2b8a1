"""Writes static libraries that any linker can read, and that clash with nothing in a program."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# This Python is the toolchain's.
TOOLS = Path(sys.prefix, "bin")
CLANG = TOOLS / "clang"

# Variables, static locals and their guards, and virtual tables, in the namespace tenon.
OWN_DATA = re.compile(r"_Z(GV)?(Z|T[VIS])?N[KRO]*5tenon")

# In LLVM's IR: the head of a function that other files can call, and a narrow argument in it.
EXTERNAL_FUNCTION = re.compile(r"^define (?!internal |private ).*", re.MULTILINE)
EXTENDED_ARGUMENT = re.compile(r"\b(i8|i16)( noundef)? (?:zeroext|signext)\b")

# Only lld reads this section, and it does not survive a change of the symbol table.
TIDY_UP = ["--remove-section=.llvm_addrsig", "--strip-debug", "--enable-deterministic-archives"]


class Toolchain:
    """The compiler with these options, and the binutils of its target."""

    def __init__(self, flags: list[str]) -> None:
        self.clang: list[str | Path] = [CLANG, *flags]
        options = dict(flag.split("=", 1) for flag in flags if flag.startswith("--"))
        self._prefix = Path(options.get("--gcc-toolchain", sys.prefix))
        self._target = options.get("--target", "x86_64-conda-linux-gnu")

    def run(self, name: str, *arguments: str | Path) -> str:
        tool = self._prefix / f"bin/{self._target}-{name}"
        return subprocess.check_output([tool, *arguments], text=True)

    def symbols(self, file: Path, kinds: str) -> list[str]:
        """Those that `nm` marks with one of these letters."""
        listing = self.run("nm", "--portability", file)
        return sorted(set(re.findall(rf"^(\S+) [{kinds}] ", listing, re.MULTILINE)))


def is_bitcode(file: Path) -> bool:
    return file.read_bytes().startswith(b"BC\xc0\xde")


def callable_from_gcc(ir: str) -> str:
    """The module, with functions that extend their narrow arguments to 32 bits themselves.

    Clang counts on the caller for that, but GCC 12 leaves any bits above an `enum class`. All that
    a model's sources and its users call has `lto = True`, and so comes through here.
    """
    return EXTERNAL_FUNCTION.sub(lambda head: EXTENDED_ARGUMENT.sub(r"\1\2", head[0]), ir)


def as_machine_code(tools: Toolchain, objects: list[Path], merged: Path) -> list[Path]:
    """The objects, with those that hold LLVM bitcode compiled together into `merged`."""
    bitcode = [file for file in objects if is_bitcode(file)]
    if not bitcode:
        return objects
    # The driver would compile a file named .bc itself, and not leave it to the linker.
    module = merged.with_name("bitcode.o")
    link: list[str | Path] = [*tools.clang, "-fuse-ld=lld", "-r"]
    convert: list[str | Path] = [
        *tools.clang,
        "-emit-llvm",
        "-Xclang=-disable-llvm-passes",
        "-w",
        "-xir",
    ]
    subprocess.run([*link, "-Wl,--lto-emit-llvm", *bitcode, "-o", module], check=True)
    ir = callable_from_gcc(subprocess.check_output([*convert, "-S", module, "-o-"], text=True))
    subprocess.run([*convert, "-c", "-", "-o", module], input=ir, text=True, check=True)
    subprocess.run([*link, module, "-o", merged], check=True)
    return [merged, *(file for file in objects if file not in bitcode)]


def write_sealed(
    tools: Toolchain, members: Path, whole: Path, archives: list[str], output: Path
) -> None:
    """Links all into one object, in which only the C API is global."""
    # An older libgcc than this lacks Arm's atomics.
    queries = [
        [*tools.clang, "-w", f"-print-file-name={name}"] for name in ("libstdc++.a", "libgcc.a")
    ]
    standard = [subprocess.check_output(query, text=True).strip() for query in queries]
    sealed = whole.with_name("tenon.o")
    # A linker would drop a section group that the program has too, local symbols and all.
    options = ["-r", "--force-group-allocation"]
    tools.run("ld", *options, whole, "-(", members, *archives, *standard, "-)", "-o", sealed)
    # A unique symbol can become local only by way of a weak one.
    tools.run(
        "objcopy", *(f"--weaken-symbol={name}" for name in tools.symbols(sealed, "u")), sealed
    )
    options = ["--localize-hidden", "--wildcard", "--keep-global-symbol=tenon_*"]
    tools.run("objcopy", *TIDY_UP, *options, sealed)
    tools.run("ar", "qcsD", output, sealed)


def write_kernels(
    tools: Toolchain, members: Path, whole: Path, kernels: Path, runner: Path
) -> None:
    """Keeps the objects apart, and gives their inline functions names of their own.

    A linker keeps one copy of each. The program must not get these, which need AVX2 and let no
    exception pass, nor the kernels the program's, which come from another C++ library.
    """
    data = [name for name in tools.symbols(members, "Vu") if not OWN_DATA.match(name)]
    private = [name for name in tools.symbols(members, "Wn") + data if name.startswith("_Z")]
    renames = members.with_name("renames")
    renames.write_text("".join(f"{name} {name}.tenon\n" for name in sorted(set(private))))
    options = [*TIDY_UP, f"--redefine-syms={renames}"]
    tools.run("objcopy", *options, members, kernels)
    tools.run("objcopy", *options, whole)
    tools.run("ar", "qcsD", runner, whole)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("kind", choices=["sealed", "kernels"])
    parser.add_argument("outputs", type=Path, nargs="+")
    parser.add_argument("--members", type=Path, nargs="+", help="objects to take where needed")
    parser.add_argument("--whole", type=Path, nargs="+", help="objects to take all together")
    parser.add_argument("--archives", nargs="+", default=[], help="libraries that those need")
    parser.add_argument("--flag", action="append", default=[], help="for the compiler")
    arguments = parser.parse_args()
    tools = Toolchain(arguments.flag)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        members, whole = folder / "members.a", folder / "whole.o"
        objects = as_machine_code(tools, arguments.members, folder / "runtime.o")
        tools.run("ar", "qcsD", members, *objects)
        objects = as_machine_code(tools, arguments.whole, folder / "compiled.o")
        tools.run("ld", "-r", *objects, "-o", whole)
        if arguments.kind == "sealed":
            write_sealed(tools, members, whole, arguments.archives, *arguments.outputs)
        else:
            write_kernels(tools, members, whole, *arguments.outputs)


if __name__ == "__main__":
    main()
