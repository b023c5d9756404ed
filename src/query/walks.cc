#include "query/walks.h"

#include <algorithm>

#include "base/error.h"

namespace weft {
namespace {

constexpr std::size_t kMostEdgesAStep = 500'000;
constexpr std::size_t kMostFurtherEdges = 500;
// Up to this many nodes, growing both ends of a search costs no more than growing one: it is the same scan.
constexpr std::size_t kSmallFrontier = 300;

bool MayPass(const std::string& type, const WalkRules& rules) { return !IsHub(type) || rules.through.contains(type); }

// Those that can lie on a chain between nodes of these two types.
EdgeTypes UsefulTypes(const WalkRules& rules, const std::string& from, const std::string& to) {
  const auto open = [&](const std::string& type) { return type == from || type == to || MayPass(type, rules); };
  // A comment leads on only to its author and its project.
  const bool comments_lead_on = from == "Note" || to == "Note" || open("User") || open("Project");
  EdgeTypes types = EdgeTypesOf(rules.kinds);
  std::erase_if(types, [&](const EdgeType* type) {
    return !open(type->from->name) || !open(type->to->name) || (type->to->name == "Note" && !comments_lead_on);
  });
  return types;
}

// A breadth-first search from one end.
class Search {
 public:
  Search(const NodeCard& start, const NodeCard& goal, const WalkRules& rules)
      : goal_(goal.key()), rules_(rules), frontier_{start} {
    reached_[start.key()].depth = 0;
  }

  [[nodiscard]] const std::vector<NodeCard>& frontier() const { return frontier_; }
  [[nodiscard]] std::int64_t depth() const { return depth_; }

  void Grow(const std::vector<Edge>& edges) {
    frontier_.clear();
    for (const Edge& edge : edges) {
      for (const bool forward : {true, false}) {
        const auto near = reached_.find((forward ? edge.source : edge.target).key());
        if (near == reached_.end() || near->second.depth != depth_) continue;
        const NodeCard& far = forward ? edge.target : edge.source;
        if (far.key() != goal_ && !MayPass(far.type, rules_)) continue;
        const Way way{{edge, forward, depth_ + 1}, near->second.cost + CostOf(edge)};
        const auto [known, is_new] = reached_.try_emplace(far.key(), way);
        if (is_new) frontier_.push_back(far);
        if (known->second.depth > depth_ && way.cost < known->second.cost) known->second = way;
      }
    }
    ++depth_;
  }

  // The shortest chain from this start to the other's, if they have met.
  [[nodiscard]] std::optional<std::vector<Step>> Meet(const Search& other) const {
    const std::string* middle = nullptr;
    std::pair least(INT64_MAX, INT64_MAX);
    for (const auto& [key, way] : reached_) {
      const auto theirs = other.reached_.find(key);
      if (theirs == other.reached_.end()) continue;
      const std::pair whole(way.depth + theirs->second.depth, way.cost + theirs->second.cost);
      if (whole >= least) continue;
      least = whole;
      middle = &key;
    }
    if (middle == nullptr) return std::nullopt;
    std::vector<Step> chain = WayBack(*middle);
    std::ranges::reverse(chain);
    for (const Step& step : other.WayBack(*middle)) chain.push_back({step.edge, !step.forward, std::ssize(chain) + 1});
    return chain;
  }

 private:
  struct Way : Step {
    std::int64_t cost = 0;
  };

  // Of chains that are as short, the one whose kinds the ontology lists first says most: a closing beats a mention.
  static std::int64_t CostOf(const Edge& edge) {
    constexpr std::int64_t kUnlisted = 100;
    return std::min(Ontology::Builtin().kinds().at(edge.type->kind).order, kUnlisted);
  }

  [[nodiscard]] std::vector<Step> WayBack(const std::string& key) const {
    std::vector<Step> steps;
    for (const Step* step = &reached_.at(key); step->depth > 0; step = &reached_.at(step->from().key()))
      steps.push_back(*step);
    return steps;
  }

  std::string goal_;
  const WalkRules& rules_;
  std::map<std::string, Way> reached_;  // By key, with the step that led there.
  std::vector<NodeCard> frontier_;
  std::int64_t depth_ = 0;
};

std::string KeyOf(const Edge& edge) { return edge.source.key() + edge.type->kind + edge.target.key(); }

}  // namespace

WalkRules WalkRulesOf(const std::vector<std::string>& kinds, const std::vector<std::string>& through) {
  WalkRules rules;
  for (const std::string& kind : kinds) rules.kinds.insert(EdgeKindNamed(kind));
  for (const std::string& type : through) rules.through.insert(NodeTypeNamed(type).name);
  return rules;
}

std::optional<std::vector<Step>> ShortestPath(NodeReader& nodes, const NodeCard& from, const NodeCard& to,
                                              const WalkRules& rules, std::int64_t most_steps) {
  const EdgeTypes types = UsefulTypes(rules, from.type, to.type);
  Search ahead(from, to, rules), behind(to, from, rules);
  std::optional<std::vector<Step>> chain;
  while (!(chain = ahead.Meet(behind))) {
    const std::int64_t left = most_steps - ahead.depth() - behind.depth();
    if (left <= 0 || ahead.frontier().empty() || behind.frontier().empty()) return std::nullopt;
    std::vector<Search*> growing = {&ahead, &behind};
    if (behind.frontier().size() < ahead.frontier().size()) std::ranges::reverse(growing);
    if (left == 1 || growing.back()->frontier().size() > kSmallFrontier) growing.pop_back();
    std::vector<NodeCard> frontier;
    for (const Search* search : growing)
      frontier.insert(frontier.end(), search->frontier().begin(), search->frontier().end());
    const std::vector<Edge> edges = ReadEdges(nodes.graph(), EdgesAround(nodes, frontier, types), kMostEdgesAStep + 1);
    if (edges.size() > kMostEdgesAStep) {
      throw Error({.what = "the search for a path grew too wide",
                   .cause = "one step has over 500,000 edges",
                   .fix = "name fewer kinds of edge, or pass through fewer types"});
    }
    for (Search* search : growing) search->Grow(edges);
  }
  std::vector<NodeCard*> cards;
  for (Step& step : *chain) cards.insert(cards.end(), {&step.edge.source, &step.edge.target});
  nodes.Describe(cards);
  return chain;
}

Neighbourhood WalkOut(NodeReader& nodes, const NodeCard& centre, const std::vector<LinkGroup>& groups,
                      const WalkRules& rules, std::int64_t depth, bool with_confidential) {
  Neighbourhood near;
  std::set<std::string> seen = {centre.key()}, taken;
  std::vector<NodeCard> frontier;
  const auto take = [&](const Step& step) {
    if ((step.to().confidential && !with_confidential) || !taken.insert(KeyOf(step.edge)).second) return;
    near.steps.push_back(step);
    if (seen.insert(step.to().key()).second && MayPass(step.to().type, rules)) frontier.push_back(step.to());
  };
  for (const LinkGroup& group : groups) {
    near.cut_short |= group.total > group.links.size();
    for (const Link& link : group.links) {
      const NodeCard &source = group.outgoing ? centre : link.node, &target = group.outgoing ? link.node : centre;
      take({{FindEdgeType(group.kind, source.type, target.type), source, target, link.link_types, link.created_at},
            group.outgoing});
    }
  }
  // Beyond the centre, who wrote each thing and where it lives would drown the rest.
  const EdgeTypes types = rules.kinds.empty() ? UsefulTypes(rules, "", "") : EdgeTypesOf(rules.kinds);
  const std::size_t most = near.steps.size() + kMostFurtherEdges;
  for (std::int64_t level = 2; level <= depth && !frontier.empty(); ++level) {
    std::set<std::string> starts;
    for (const NodeCard& node : frontier) starts.insert(node.key());
    std::vector<Edge> edges = ReadEdges(nodes.graph(), EdgesAround(nodes, frontier, types), most + 1);
    near.cut_short |= edges.size() > most;
    frontier.clear();
    DescribeEnds(nodes, edges);
    for (const Edge& edge : edges) {
      if (near.steps.size() >= most) return {near.steps, true};
      const Step step{edge, starts.contains(edge.source.key()), level};
      if (starts.contains(step.from().key())) take(step);
    }
  }
  return near;
}

}  // namespace weft
