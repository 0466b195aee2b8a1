#include "tools/cli/dot.h"

#include <fmt/format.h>

#include <map>
#include <string_view>

#include "runtime/base/text.h"

namespace tenon::cli {
namespace {

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
    if (letter == '&') quoted += "amp;";
  }
  return quoted + '"';
}

class Drawing {
 public:
  std::string Draw(const GraphInfo& graph) && {
    AddGraph(graph);
    return StrCat("digraph {\nnode [shape=box]\n", vertices_, edges_, "}\n");
  }

 private:
  struct Source {
    int vertex;
    std::string type;
  };

  int AddVertex(std::string_view label, std::string_view shape) {
    vertices_ += fmt::format("{} [label={} shape={}]\n", vertex_count_,
                             Quoted(label), shape);
    return vertex_count_++;
  }

  void AddEdge(const std::string& value, int target) {
    const auto source = sources_.find(value);
    if (value.empty() || source == sources_.end()) return;
    edges_ += fmt::format("{} -> {} [label={}]\n", source->second.vertex,
                          target, Quoted(Escaped(source->second.type)));
  }

  void AddNode(const NodeInfo& node) {
    std::string label = node.op;
    for (const std::string& input : node.inputs) {
      if (constants_.contains(input))
        label += EscapedCat("\n", constants_[input]);
    }
    const int vertex = AddVertex(label, "box");
    for (const std::string& input : node.inputs) AddEdge(input, vertex);
    for (const GraphInfo& body : node.bodies) {
      vertices_ += fmt::format("subgraph cluster_{} {{\nlabel={}\n",
                               cluster_count_++, Quoted(node.op));
      for (const int result : AddGraph(body)) {
        edges_ += fmt::format("{} -> {} [style=dashed]\n", result, vertex);
      }
      vertices_ += "}\n";
    }
    for (const ValueInfo& output : node.outputs) {
      sources_[output.name] = {vertex, StrCat(output)};
    }
  }

  // Returns the vertices of its outputs.
  std::vector<int> AddGraph(const GraphInfo& graph) {
    for (const ValueInfo& input : graph.inputs) {
      sources_[input.name] = {AddVertex(Escaped(input.name), "oval"),
                              StrCat(input)};
    }
    for (const ValueInfo& constant : graph.constants) {
      constants_[constant.name] = StrCat(constant);
    }
    for (const NodeInfo& node : graph.nodes) AddNode(node);
    std::vector<int> results;
    for (const auto& [output, type, shape] : graph.outputs) {
      AddEdge(output, results.emplace_back(AddVertex(Escaped(output), "oval")));
    }
    return results;
  }

  // Kept apart, since an edge inside a cluster would pull both its ends in.
  std::string vertices_;
  std::string edges_;
  int vertex_count_ = 0;
  int cluster_count_ = 0;
  std::map<std::string, Source> sources_;
  std::map<std::string, std::string> constants_;
};

}  // namespace

std::string ToDot(const GraphInfo& graph) { return Drawing().Draw(graph); }

}  // namespace tenon::cli
