# Sourced by the scripts in tools/. Installs the pinned toolchain on first use
# and sets:
#   TENON_CACHE         everything Tenon keeps outside the checkout
#   TENON_BAZEL_PREFIX  Bazel and buildifier
#   TENON_TOOLCHAIN     the compiler, the libraries, Python and the linters

export TENON_CACHE="${TENON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tenon}"

# Prints the prefix that holds the conda-forge packages listed in file $1.
# The prefix is named after the list, so that changing a pin makes a new one.
tenon_prefix() {
  local packages prefix installer
  mapfile -t packages < <(grep -v -e '^#' -e '^$' "$1")
  prefix="$TENON_CACHE/$(basename "$1" .txt)-$(sha256sum <<<"${packages[*]}" | cut -c1-12)"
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
      --channel conda-forge "${packages[@]}" </dev/null && touch "$prefix/.complete"
  ) 9>"$prefix.lock" >&2 || return
  echo "$prefix"
}

TENON_BAZEL_PREFIX=$(tenon_prefix "$(dirname "${BASH_SOURCE[0]}")/bazel.txt") || exit
TENON_TOOLCHAIN=$(tenon_prefix "$(dirname "${BASH_SOURCE[0]}")/compiler.txt") || exit
export TENON_BAZEL_PREFIX TENON_TOOLCHAIN
