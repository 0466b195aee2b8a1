// An operator's documentation, in the form that codegen/describe.py gives it.

#ifndef TENON_TOOLS_CLI_OP_DOC_H_
#define TENON_TOOLS_CLI_OP_DOC_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tenon::cli {

// As in "Conv" or "tenon.Linear".
inline std::string QualifiedName(const std::string& domain,
                                 const std::string& name) {
  return domain.empty() ? name : domain + "." + name;
}

struct MemberDoc {
  std::string name;
  std::string type;
  std::vector<std::string> qualities;
  std::string doc;
};

struct VersionDoc {
  int64_t since = 0;
  bool deprecated = false;
  std::vector<MemberDoc> inputs;
  std::vector<MemberDoc> outputs;
  std::vector<MemberDoc> attributes;
  std::map<std::string, std::string> types;
  std::vector<std::string> changes;
};

struct OpDoc {
  std::string name;
  std::string domain;
  std::string summary;
  std::vector<std::string> kernels;
  std::vector<VersionDoc> versions;  // Oldest first.
};

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_OP_DOC_H_
