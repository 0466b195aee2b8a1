// The functions of RE2 that kernels call, for the static libraries. RE2 comes
// only as a shared library, which these open on first use. So a program needs
// that file only if one of its models has a regular expression.

#include <dlfcn.h>
#include <tenon_re2/re2.h>

#include <string>

namespace tenon_re2 {
namespace {

void* Library() {
  static void* const kLibrary = dlopen("libtenon_re2.so", RTLD_NOW);
  return kLibrary;
}

// A member function takes its object as the first argument.
template <typename Function>
Function* Find(const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(Library(), symbol));
}

}  // namespace

RE2::Options::Options(CannedOptions canned) : Options() {
  if (Library() == nullptr) return;
  Find<void(Options*, CannedOptions)>(
      "_ZN9tenon_re23RE27OptionsC1ENS0_13CannedOptionsE")(this, canned);
}

RE2::RE2(const StringPiece& pattern, const Options& options) {
  if (Library() == nullptr) {
    static const auto* const kMissing = new std::string(
        "RE2 is missing; put libtenon_re2.so on the library path");
    error_ = kMissing;
    error_code_ = ErrorInternal;
    return;
  }
  Find<void(RE2*, const StringPiece&, const Options&)>(
      "_ZN9tenon_re23RE2C1ERKNS_11StringPieceERKNS0_7OptionsE")(this, pattern,
                                                                options);
}

// As a destructor, it would destroy the members once more after RE2's own has.
void Destroy(RE2* regex) asm("_ZN9tenon_re23RE2D1Ev");
void Destroy(RE2* regex) {
  if (Library() != nullptr) Find<void(RE2*)>("_ZN9tenon_re23RE2D1Ev")(regex);
}

bool RE2::FullMatchN(const StringPiece& text, const RE2& re,
                     const Arg* const args[], int n) {
  static auto* const kMatch = Find<decltype(FullMatchN)>(
      "_ZN9tenon_re23RE210FullMatchNERKNS_11StringPieceERKS0_PKPKNS0_3ArgEi");
  return kMatch(text, re, args, n);
}

bool RE2::Match(const StringPiece& text, size_t startpos, size_t endpos,
                Anchor re_anchor, StringPiece* submatch, int nsubmatch) const {
  static auto* const kMatch = Find<bool(const RE2*, const StringPiece&, size_t,
                                        size_t, Anchor, StringPiece*, int)>(
      "_ZNK9tenon_re23RE25MatchERKNS_11StringPieceEmmNS0_6AnchorEPS1_i");
  return kMatch(this, text, startpos, endpos, re_anchor, submatch, nsubmatch);
}

}  // namespace tenon_re2
