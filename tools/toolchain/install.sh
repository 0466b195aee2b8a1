# Sourced by the scripts in tools/. Installs the pinned toolchain on first use
# and sets:
#   TENON_CACHE         everything Tenon keeps outside the checkout
#   TENON_BAZEL_PREFIX  Bazel and buildifier
#   TENON_TOOLCHAIN     the compiler, the libraries, Python, ruff and mypy

export TENON_CACHE="${TENON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tenon}"

# Copies each package's licence to $1/notices, since only the installer's cache has them.
tenon_keep_notices() {
  local record unpacked
  mkdir "$1/notices" || return
  for record in "$1"/conda-meta/*.json; do
    unpacked=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
    record=${record##*/}
    [[ ! -d "$unpacked/info/licenses" ]] ||
      find "$unpacked/info/licenses" -type f -exec cat {} + >"$1/notices/${record%-*-*}" || return
  done
}

# Prints the prefix that holds the conda-forge packages listed in file $1. A script of the
# same name, if there is one, finishes it. The prefix is named after the list and the script,
# so that changing either makes a new one.
tenon_prefix() {
  local packages prefix installer script="${1%.txt}.sh" recipe
  mapfile -t packages < <(grep -v -e '^#' -e '^$' "$1")
  recipe="${packages[*]}"
  [[ ! -e "$script" ]] || recipe+=$(<"$script")
  prefix="$TENON_CACHE/$(basename "$1" .txt)-$(sha256sum <<<"$recipe" | cut -c1-12)"
  mkdir -p "$TENON_CACHE" || return
  (
    flock 9
    [[ -e "$prefix/.complete" ]] && exit
    installer=$(type -P micromamba mamba conda | head -n 1) || true
    installer="${installer:-${MAMBA_EXE:-${CONDA_EXE:-}}}"
    if [[ -z "$installer" ]]; then
      echo "error: Tenon installs its toolchain with micromamba, mamba or conda; put one on PATH"
      exit 1
    fi
    echo "Installing $(basename "$1") into $prefix (first use only)"
    rm -rf "$prefix"
    "$installer" create --yes --quiet --prefix "$prefix" --override-channels \
      --channel conda-forge "${packages[@]}" </dev/null || exit
    tenon_keep_notices "$prefix" || exit
    [[ ! -e "$script" ]] || "$script" "$prefix" || exit
    touch "$prefix/.complete"
  ) 9>"$prefix.lock" >&2 || return
  echo "$prefix"
}

TENON_BAZEL_PREFIX=$(tenon_prefix "$(dirname "${BASH_SOURCE[0]}")/bazel.txt") || exit
TENON_TOOLCHAIN=$(tenon_prefix "$(dirname "${BASH_SOURCE[0]}")/compiler.txt") || exit
export TENON_BAZEL_PREFIX TENON_TOOLCHAIN
