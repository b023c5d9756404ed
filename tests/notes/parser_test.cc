#include "notes/parser.h"

#include <rapidcheck.h>

#include <cstdlib>
#include <new>

#include "base/json.h"
#include "base/text.h"
#include "support/stores.h"

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace weft {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string Describe(std::string_view kind, std::string_view path, std::string_view id) {
  return Join({std::string(kind), std::string(path), std::string(id)}, " ");
}

Lines Describe(const ParsedNote& note) {
  Lines lines;
  for (const Reference& r : note.references) lines.push_back(Describe(NameOf(r.kind), r.path, r.id));
  return lines;
}

Lines Refs(std::string_view body, std::string_view action = "") {
  NoteParser parser;
  Lines written;
  for (const Reference& reference : parser.Parse(FindAction(action), body).references)
    written.push_back(ToString(reference));
  return written;
}

TEST(NoteParser, ReadsEverySharedCase) {
  const std::string file = SharedFile("notes/cases.jsonl");
  if (file.empty()) GTEST_SKIP() << "../shared/notes/cases.jsonl is absent";
  const std::string text = ReadFile(file);
  JsonParser json;
  NoteParser parser;
  int count = 0;
  for (const std::string_view line : Split(Trim(text), '\n')) {
    const JsonObject given = json.Parse(line);
    Lines wanted;
    for (const JsonObject& r : given.Objects("refs"))
      wanted.push_back(Describe(r.RequiredText("kind"), r.RequiredText("path"), r.RequiredText("id")));
    EXPECT_EQ(Describe(parser.Parse(FindAction(given.RequiredText("action")), given.RequiredText("body"))), wanted)
        << line;
    ++count;
  }
  EXPECT_GE(count, 150);
}

TEST(NoteParser, ATemplateMustCoverTheWholeBody) {
  for (const char* body :
       {"I mentioned in issue #1", "mentioned in issue #1 today", "mentioned in a\nb #1", "mentioned in  #1",
        "mentioned in issue #1.", "mentioned in issue -a/b#1", "mentioned in issue a/#1", "mentioned in @abcdef12",
        "marked as related to #1, #2", "marked as related to #1, #2 and #3", "marked as related to #1 and",
        "added 1 commitment\n\n* abcdef12 - x", "added commits\n\n* abcdef12 - x", "MENTIONED in #1", "_", "__"}) {
    EXPECT_THAT(Refs(body), IsEmpty()) << body;
  }
}

TEST(NoteParser, AnActionLimitsTheTemplatesTried) {
  EXPECT_THAT(Refs("moved to a#1", "moved"), ElementsAre("a#1"));
  for (const char* action : {"cloned", "label", "not_known"}) EXPECT_THAT(Refs("moved to a#1", action), IsEmpty());
}

TEST(NoteParser, AListOfCommitsIsReadEntryByEntry) {
  EXPECT_THAT(
      Refs("added 9 commits\n\n<ul><li>aaaaaaaa...bbbbbbbb - 5 commits from branch <code>m</code></li><li>nonsense</li>"
           "<li>cccccccc - 1 commit from branch <code>m</code></li><li>a@dddddddd - x</li><li>eeeeeeee - </li></ul>"),
      ElementsAre("cccccccc", "eeeeeeee"));
  EXPECT_THAT(Refs("Added 3 commits:\r\n\r\n* aaaaaaaa - 1 commit from branch `m`\r\n* bbbbbbbb - x\r\n* cccccccc - "),
              ElementsAre("bbbbbbbb", "cccccccc"));
}

TEST(NoteParser, AllocatesNothingPerNote) {
  NoteParser parser;
  std::size_t references = 0;
  const std::size_t before = allocations;
  for (const char* body :
       {"mentioned in merge request some/quite/long/path!12", "marked as related to #1, a#2, and b/c#3",
        "added 2 commits\n\n<ul><li>aaaaaaaa - x</li><li>bbbbbbbb - y</li></ul>", "changed the description"}) {
    references += parser.Parse(kNoAction, body).references.size();
  }
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(references, 6U);
}

// Writes a body from a template, and keeps the references that it put in.
class Writer {
 public:
  std::string Body(std::string_view pattern) {
    std::string body;
    for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
      const std::size_t close = pattern.find('}', open);
      body.append(pattern.substr(0, open)).append(Slot(pattern.substr(open + 1, close - open - 1)));
      pattern.remove_prefix(close + 1);
    }
    body += pattern;
    if (Below(4) == 0) body[0] = static_cast<char>(std::toupper(body[0]));
    if (Below(4) == 0) body = "_" + body + "_";
    return body + Pick({"", "", " \n", "\n\n *By Someone #7 on 2020-01-01T00:00:00*"});
  }

  Lines written;

 private:
  static int Below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }
  static std::string Pick(const Lines& choices) { return *rc::gen::elementOf(choices); }
  static std::string Of(std::string_view alphabet, int size) {
    return *rc::gen::container<std::string>(size, rc::gen::elementOf(std::string(alphabet)));
  }
  static std::string Sha() { return Of("0123456789abcdefABCDEF", 7 + Below(58)); }

  std::string Ref() {
    Lines segments(Below(4));
    for (std::string& segment : segments) segment = Of("aZ09_.", 1) + Of("abGL19_.-", Below(8));
    const std::string path = Join(segments, "/"), slash = path.empty() ? "" : path + "/";
    const auto kind = static_cast<RefKind>(Below(4));
    const std::string id = kind == RefKind::kCommit ? Sha() : std::to_string(1 + Below(INT32_MAX));
    written.push_back(Describe(NameOf(kind), path, id));
    const std::string hint = Pick({"", "", "+", "+s"});
    if (kind == RefKind::kCommit) return path.empty() ? id : path + "@" + id;
    if (kind == RefKind::kMergeRequest) return path + "!" + id + hint;
    if (kind == RefKind::kEpic) return Pick({path + "&" + id + hint, path + "&amp;" + id, "[epic:" + slash + id + "]"});
    return Pick({(path.empty() && Below(2) == 0 ? "GL-" : path + "#") + id + hint, "[issue:" + slash + id + "]",
                 "[work_item:" + slash + id + "]"});
  }

  std::string List() {
    Lines items(1 + Below(5));
    for (std::string& item : items) item = Ref();
    if (items.size() <= 2) return Join(items, " and ");
    items.back().insert(0, "and ");
    return Join(items);
  }

  std::string Commits() {
    const bool html = Below(2) == 0;
    std::string list;
    for (int left = Below(5); left > 0; --left) {
      const std::string sha = Sha();
      written.push_back(Describe("commit", "", sha));
      list.append(html ? "<li>" : "* ").append(sha).append(Pick({" - Fix #1 in !2", " - Revert abcdef12 - x"}));
      list += html ? "</li>" : "\n";
    }
    return (html ? "\n\n<ul>" + list + "</ul>\n" : ":\n\n" + list) + "\n[Compare](/a/b?start_sha=abcdef12)";
  }

  std::string Slot(std::string_view slot) {
    if (slot == "ref" || slot == "aside") return Ref();
    if (slot == "list") return List();
    if (slot == "commits") return Commits();
    if (slot == "n") return std::to_string(Below(500));
    const std::string noun = Pick({"issue", "key result", "epic", "größe #9"});
    return slot == "text" ? noun : Pick({"", noun + " "});
  }
};

TEST(NoteParser, EveryTemplateGivesBackTheReferencesWrittenIntoIt) {
  setenv("RC_PARAMS", "seed=1 max_success=5000", 0);
  NoteParser parser;
  EXPECT_TRUE(rc::check([&] {
    const Template& source = Templates()[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, Templates().size()))];
    Writer writer;
    const std::string body = writer.Body(source.pattern);
    RC_LOG() << body;
    for (const Action action : {FindAction(source.action), kNoAction}) {
      const ParsedNote note = parser.Parse(action, body);
      RC_ASSERT(note.matched != nullptr && note.matched->meaning == source.meaning &&
                note.matched->link_type == source.link_type);
      RC_ASSERT(Describe(note) == writer.written);
    }
  }));
}

Outcome CheckActions(const std::string& ruby) {
  const TempFolder folder;
  WriteFile(folder / "metadata.rb", ruby);
  return Process({InCheckout("dev"), "check-actions", folder / "metadata.rb"}).Wait();
}

TEST(CheckActions, NamesWhatGitLabAdded) {
  const Outcome same =
      CheckActions("OTHERS = %w[ignored].freeze\n# ICON_TYPES = %w[old]\nICON_TYPES = %w[\n  commit moved\n].freeze");
  EXPECT_EQ(same.status, 0) << same.err;
  EXPECT_THAT(same.out, testing::HasSubstr("all 2 actions"));
  const Outcome grown = CheckActions("ICON_TYPES = %w[commit summoned]\r\nEE_ICON_TYPES = %w(weight\r\n banished)");
  EXPECT_EQ(grown.status, 1);
  EXPECT_THAT(grown.err, testing::HasSubstr("does not know: banished summoned\n"));
  EXPECT_THAT(CheckActions("<html>").err, testing::HasSubstr("has no ICON_TYPES list"));
}

}  // namespace
}  // namespace weft
