#include "query/drawing.h"

#include <fmt/core.h>

#include <cctype>

#include "base/text.h"

namespace weft {
namespace {

constexpr std::size_t kLongestTitle = 60;

struct Syntax {
  const char *head, *node, *edge, *confidential, *tail, *line_break;
  const char* entity;  // Of a character's number.
};

// Both formats read numbered entities, so nothing but letters and digits has to be trusted.
std::string Escaped(std::string_view text, const Syntax& syntax) {
  std::string escaped;
  for (const char c : Printable(text)) {
    const auto code = static_cast<unsigned char>(c);
    if (code >= 0x80 || std::isalnum(code) != 0 || std::string_view(" .,/-").find(c) != std::string_view::npos) {
      escaped += c;
    } else {
      // Graphviz decodes entities before it reads backslashes.
      escaped += c == '\\' && syntax.entity[0] == '&' ? "\\\\" : fmt::format(fmt::runtime(syntax.entity), code);
    }
  }
  return escaped;
}

std::string Draw(const NodeCard& centre, const std::vector<Step>& steps, const Syntax& syntax) {
  std::map<std::string, std::size_t> numbers;
  std::string nodes, edges;
  const auto number = [&](const NodeCard& card) {
    const auto [known, is_new] = numbers.try_emplace(card.key(), numbers.size());
    if (!is_new) return known->second;
    std::vector<std::string> lines;
    for (const std::string& line : {ShortReference(card.type, card.reference), Shortened(card.title, kLongestTitle),
                                    std::string(card.confidential ? "CONFIDENTIAL" : "")}) {
      if (!line.empty()) lines.push_back(Escaped(line, syntax));
    }
    nodes += fmt::format(fmt::runtime(syntax.node), known->second, Join(lines, syntax.line_break));
    if (card.confidential) nodes += fmt::format(fmt::runtime(syntax.confidential), known->second);
    return known->second;
  };
  number(centre);
  for (const Step& step : steps) {
    const Edge& edge = step.edge;
    const std::size_t source = number(edge.source), target = number(edge.target);
    const std::string label = Escaped(Trim(edge.type->kind + " " + Join(edge.link_types)), syntax);
    edges += fmt::format(fmt::runtime(syntax.edge), source, target, label);
  }
  return syntax.head + nodes + edges + syntax.tail;
}

}  // namespace

std::string DrawMermaid(const NodeCard& centre, const std::vector<Step>& steps) {
  return Draw(centre, steps,
              {"flowchart LR\n", "  n{}[\"{}\"]\n", "  n{0} -->|\"{2}\"| n{1}\n", "  style n{} stroke:#c00\n", "",
               "<br>", "#{};"});
}

std::string DrawDot(const NodeCard& centre, const std::vector<Step>& steps) {
  return Draw(centre, steps,
              {"digraph weft {\n  rankdir=LR;\n  node [shape=box];\n", "  n{} [label=\"{}\"];\n",
               "  n{} -> n{} [label=\"{}\"];\n", "  n{} [color=\"#cc0000\"];\n", "}\n", "\\n", "&#{};"});
}

}  // namespace weft
