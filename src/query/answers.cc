#include "query/answers.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "base/url.h"
#include "query/evidence.h"
#include "query/find.h"
#include "query/reports.h"
#include "query/schema.h"
#include "query/search.h"
#include "query/status.h"
#include "query/walks.h"

namespace weft {

// One question under way.
struct Asking {
  const Json& arguments;
  Database lake;
  NodeReader nodes;
  const AnswerOptions& options;
  std::string gitlab;

  [[nodiscard]] std::string Text(const char* name) const { return arguments.value(name, ""); }
  [[nodiscard]] std::vector<std::string> Texts(const char* name) const {
    return arguments.value(name, std::vector<std::string>());
  }
  // 0 asks for as many as are allowed.
  [[nodiscard]] std::uint64_t Limit(std::uint64_t usual) const {
    const std::uint64_t asked = arguments.value("limit", usual),
                        most = options.limits ? options.limits->rows : INT32_MAX;
    return asked == 0 ? most : std::min(asked, most);
  }
  [[nodiscard]] WalkRules Rules() const { return WalkRulesOf(Texts("kinds"), Texts("through")); }
  [[nodiscard]] Json Card(const NodeCard& card) const { return CardJson(card, gitlab); }
  NodeCard Locate(const char* name) { return LocateNode(nodes, Text(name)); }
};

namespace {

using enum Parameter::Type;

constexpr std::int64_t kUsualSteps = 8;

const EdgeKind& KindOf(const std::string& kind) { return Ontology::Builtin().kinds().at(kind); }
std::string HeadingOf(const std::string& kind, bool outgoing) {
  return outgoing ? KindOf(kind).outgoing : KindOf(kind).incoming;
}

Json StepJson(const Asking& asking, const Step& step) {
  return {{"from", asking.Card(step.from())},
          {"kind", step.edge.type->kind},
          {"direction", step.forward ? "out" : "in"},
          {"heading", HeadingOf(step.edge.type->kind, step.forward)},
          {"link_types", step.edge.link_types},
          {"created_at", TimeJson(step.edge.created_at)},
          {"depth", step.depth},
          {"to", asking.Card(step.to())}};
}

Json GroupsJson(const Asking& asking, const std::vector<LinkGroup>& groups) {
  Json list = Json::array();
  for (const LinkGroup& group : groups) {
    Json links = Json::array();
    for (const Link& link : group.links) {
      links.push_back({{"node", asking.Card(link.node)},
                       {"link_types", link.link_types},
                       {"created_at", TimeJson(link.created_at)}});
    }
    list.push_back({{"kind", group.kind},
                    {"direction", group.outgoing ? "out" : "in"},
                    {"heading", HeadingOf(group.kind, group.outgoing)},
                    {"total", group.total},
                    {"links", links}});
  }
  return list;
}

// The node's start and end, and between them the links that are events and not just where it lives.
Json TimelineJson(const Asking& asking, const NodeCard& node, const std::vector<LinkGroup>& groups) {
  std::multimap<Micros, Json> events;
  const auto add = [&](Micros at, const std::string& what, const std::string& kind, const Link* link) {
    if (at == 0) return;
    events.emplace(at, Json{{"at", TimeJson(at)},
                            {"what", what},
                            {"kind", kind},
                            {"link_types", link != nullptr ? link->link_types : std::vector<std::string>()},
                            {"node", link != nullptr ? asking.Card(link->node) : Json()}});
  };
  add(node.created_at, "Created", "", nullptr);
  for (const LinkGroup& group : groups) {
    if (group.kind == "IN_PROJECT" || group.kind == "SOURCE_PROJECT" || group.kind == "IN_GROUP" ||
        group.kind == "IN_MILESTONE" || group.kind.starts_with("HAS_LATEST") || group.kind == "HAS_HEAD_PIPELINE") {
      continue;
    }
    for (const Link& link : group.links) add(link.created_at, HeadingOf(group.kind, group.outgoing), group.kind, &link);
  }
  if (node.state != "opened") add(node.ended_at, "Ended as " + node.state, "", nullptr);
  Json list = Json::array();
  for (auto& [at, event] : events) list.push_back(std::move(event));
  return list;
}

Json Show(Asking& asking) {
  const WalkRules rules = asking.Rules();
  const NodeCard node = asking.Locate("ref");
  const Database& graph = asking.nodes.graph();
  LinkFilter filter{
      .kinds = rules.kinds, .limit = asking.Limit(20), .offset = asking.arguments.value("offset", std::uint64_t{0})};
  if (asking.arguments.contains("direction")) filter.outgoing = asking.Text("direction") == "out";
  const std::vector<LinkGroup> groups = LinksOf(asking.nodes, node, filter);
  std::vector<UnresolvedReference> unresolved =
      UnresolvedOf(graph, &node, asking.options.limits ? asking.options.limits->rows : INT64_MAX);
  std::erase_if(unresolved, [&](const auto& u) { return !rules.kinds.empty() && !rules.kinds.contains(u.kind); });
  const std::vector<PersonCard> persons = node.type == "User" ? ListPersons(graph, node.id) : std::vector<PersonCard>();
  Json answer = {{"node", asking.Card(node)},
                 {"person", persons.empty() ? Json() : PersonJson(persons.front())},
                 {"groups", GroupsJson(asking, groups)},
                 {"offset", filter.offset},
                 {"timeline", TimelineJson(asking, node, groups)},
                 {"unresolved", UnresolvedJson(unresolved)}};
  const std::int64_t depth = asking.arguments.value("depth", std::int64_t{1});
  if (depth <= 1) return answer;
  const Neighbourhood near = WalkOut(asking.nodes, node, groups, rules, depth, true);
  answer.update({{"further", Json::array()}, {"cut_short", near.cut_short}});
  for (const Step& step : near.steps) {
    if (step.depth > 1) answer["further"].push_back(StepJson(asking, step));
  }
  return answer;
}

Json SearchTitles(Asking& asking) {
  const std::uint64_t limit = asking.Limit(20);
  const std::vector<NodeCard> found = Search(asking.nodes, {asking.Text("text"), asking.Texts("types"),
                                                            LocateScope(asking.nodes, asking.Text("in")), limit + 1});
  Json cards = Json::array();
  for (const NodeCard& card : found) {
    if (cards.size() < limit) cards.push_back(asking.Card(card));
  }
  return {{"nodes", cards}, {"more", found.size() > limit}};
}

Json Path(Asking& asking) {
  const WalkRules rules = asking.Rules();
  const NodeCard from = asking.Locate("from"), to = asking.Locate("to");
  const std::int64_t most = asking.arguments.value("max_steps", kUsualSteps);
  const auto chain = ShortestPath(asking.nodes, from, to, rules, most);
  Json steps = Json::array();
  for (const Step& step : chain.value_or(std::vector<Step>())) steps.push_back(StepJson(asking, step));
  return {{"from", asking.Card(from)},
          {"to", asking.Card(to)},
          {"found", chain.has_value()},
          {"max_steps", most},
          {"steps", steps}};
}

Json ProofJson(const Asking& asking, const Proof& proof) {
  const std::string page = proof.is_note ? PageOf(proof.on, asking.gitlab) : "";
  return {{"table", proof.table},
          {"row", std::to_string(proof.row)},
          {"on", proof.is_note ? Json(proof.on.reference) : Json()},
          {"text", proof.text},
          {"author", proof.author.id == 0 ? Json() : Json(proof.author.reference)},
          {"at", TimeJson(proof.at)},
          {"confidential", proof.confidential},
          {"url", page.empty() ? Json() : Json(fmt::format("{}#note_{}", page, proof.row))}};
}

Json Why(Asking& asking) {
  const NodeCard a = asking.Locate("from"), b = asking.Locate("to");
  const std::uint64_t limit = asking.Limit(50);
  Json edges = Json::array();
  for (const auto& [edge, proofs] : ExplainEdges(asking.lake, asking.nodes, a, b)) {
    Json evidence = Json::array();
    for (const Proof& proof : proofs) {
      if (evidence.size() < limit) evidence.push_back(ProofJson(asking, proof));
    }
    edges.push_back(StepJson(asking, {edge}));
    edges.back().update({{"evidence", evidence}, {"total", proofs.size()}});
  }
  return {{"from", asking.Card(a)}, {"to", asking.Card(b)}, {"edges", edges}};
}

Micros ReadSince(const std::string& text) {
  const std::int64_t days = text.ends_with('d') ? ParseInteger(text.substr(0, text.size() - 1)).value_or(-1) : -1;
  if (days >= 0 && days <= kMostDays) return WallClock() - days * kDay;
  if (const std::optional<Micros> time = ParseTypedTime(text)) return *time;
  throw Error({.what = fmt::format("\"{}\" is not a time", text),
               .fix = "write a day as 2026-01-31, a time as 2026-01-31T12:00:00Z, or an age as 90d"});
}

Json Report(Asking& asking) {
  const Reports reports(asking.options.reports);
  if (asking.Text("name").empty()) return {{"reports", reports.List()}};
  ReportRequest request{.within = LocateScope(asking.nodes, asking.Text("in")), .limit = asking.Limit(100)};
  if (!asking.Text("since").empty()) request.since = ReadSince(asking.Text("since"));
  if (!asking.Text("ref").empty()) request.item = asking.Locate("ref");
  return reports.Run(asking.nodes.graph(), asking.Text("name"), request);
}

Json Status(Asking& asking) {
  IndexingProgress progress = ReadProgress(asking.lake, asking.nodes.graph(), std::nullopt);
  const std::size_t total = progress.namespaces.size();
  progress.namespaces.resize(std::min<std::size_t>(total, asking.Limit(0)));
  const GraphSize size = MeasureGraph(asking.nodes.graph());
  return {{"namespaces", ProgressJson(progress)},
          {"namespace_count", total},
          {"writer_at_work", progress.writer_at_work},
          {"nodes", ToJson(size.nodes)},
          {"edges", ToJson(size.edges)},
          {"unresolved", ToJson(size.unresolved)}};
}

std::vector<Question> Declare() {
  const std::string ref = "group/project#1, group/project!1, group/project@SHA, @username, a path, or a GitLab URL";
  const Parameter from{"from", kText, ref, true}, to{"to", kText, "The same", true},
      kinds{"kinds", kTexts, "Only these edge kinds, as CLOSES"},
      through{"through", kTexts,
              "Also pass through these: User, Project, Group, Label, Milestone, Runner, Environment"},
      within{"in", kText, "Only within this project or group"};
  return {
      {"schema",
       "Lists the node types and edge kinds, or gives one type's properties and links.",
       {{"name", kText, "A node type or edge kind"}},
       [](Asking& asking) { return DescribeSchema(asking.Text("name")); }},
      {"search",
       "Finds issues, merge requests, commits, projects and users by the words of their titles.",
       {{"text", kText, "Words that must all be in the title", true},
        {"types", kTexts, "Only these node types"},
        within,
        {"limit", kCount, "Most results (default 20)"}},
       SearchTitles},
      {"show",
       "Gives an item with its links: what mentions, closes, ships and blocks it, and who did what when.",
       {{"ref", kText, ref, true},
        kinds,
        {"direction", kText, "Only links that go this way", false, {"out", "in"}},
        {"depth", kCount, "Follow links this far (default 1)"},
        through,
        {"limit", kCount, "Most links of each kind (default 20)"},
        {"offset", kCount, "Skip this many of each kind"}},
       Show},
      {"path",
       "Gives the shortest chain of links between two items, with no short cuts through users, projects or labels.",
       {from, to, kinds, through, {"max_steps", kCount, "Give up beyond this length (default 8)"}},
       Path},
      {"why",
       "Quotes the notes and rows behind the direct links between two items, with author and time.",
       {from, to, {"limit", kCount, "Most quotations for each link (default 50)"}},
       Why},
      {"report",
       "Runs a ready-made report, as trace, unlinked, blocked, coupling, reopened, review-wait, lead-time, flaky-jobs, "
       "people or experts. Without a name it lists them.",
       {{"name", kText, "The report"},
        {"ref", kText, "For trace, the issue"},
        within,
        {"since", kText, "As 2026-01-31 or 90d"},
        {"limit", kCount, "Most rows (default 100)"}},
       Report},
      {"find",
       "Filters, counts and groups the nodes of one type by their properties and links. See schema for the names.",
       FindParameters(), [](Asking& asking) { return Find(asking.nodes, asking.arguments, asking.Limit(20)); }},
      {"status", "Says how far indexing has come, and what the graph holds.", {}, Status},
  };
}

std::string AsAddress(const std::string& text) {
  const std::optional<Url> url = ParseUrl(text);
  return url ? url->origin + url->path : "";
}

}  // namespace

const std::vector<Question>& Questions() {
  static const std::vector<Question> questions = Declare();
  return questions;
}

const Question& QuestionNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const Question& question : Questions()) {
    if (question.name == name) return question;
    names.push_back(question.name);
  }
  throw Error({.what = fmt::format("no question is named \"{}\"", name), .fix = "ask one of " + Join(names)});
}

Answers::Answers(Database lake, Database graph, AnswerOptions options)
    : lake_(std::move(lake)), graph_(std::move(graph)), options_(std::move(options)) {}

std::string Answers::GitLab() {
  if (!options_.gitlab_url.empty()) return AsAddress(options_.gitlab_url);
  {
    const std::lock_guard lock(mutex_);
    if (gitlab_read_ && Clock::now() - *gitlab_read_ < std::chrono::minutes(1)) return gitlab_;
  }
  std::string address;
  try {
    constexpr const char* kInstance = "weft_instance";
    if (std::ranges::count(lake_.TableNames(), kInstance) > 0) {
      lake_.store.ForEachRow({"SELECT url FROM {} FINAL", {lake_.Table(kInstance)}},
                             [&](const Row& row) { address = AsAddress(row.Text(0)); });
    }
  } catch (const Error& error) {
    Trace(error.what());  // The graph can answer without the lake, only with no links back.
  }
  const std::lock_guard lock(mutex_);
  gitlab_read_ = Clock::now();
  return gitlab_ = address;
}

Json Answers::Ask(const std::string& question, const Json& arguments) {
  const Question& asked = QuestionNamed(question);
  CheckArguments(asked.parameters, arguments);
  const auto answer = [&](Store& lake, Store& graph) {
    Asking asking{arguments,
                  {lake, lake_.name},
                  NodeReader({graph, graph_.name}, options_.limits ? &directory_ : nullptr),
                  options_,
                  GitLab()};
    return asked.answer(asking);
  };
  if (!options_.limits) return answer(lake_.store, graph_.store);
  LimitedStore lake(lake_.store, *options_.limits), graph(graph_.store, *options_.limits);
  try {
    return answer(lake, graph);
  } catch (const Error& error) {
    graph.ExplainIfExceeded(error);
    if (error.problem().may_pass) RequireGraph(graph_);
    throw;
  }
}

}  // namespace weft
