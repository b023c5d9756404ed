#include "index/notes/commit_set.h"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "ontology/commit_id.h"
#include "store/block_writer.h"

namespace weft {
namespace {

constexpr std::size_t kPrefixDigits = 8, kColumnsBeforeDetails = 4;
constexpr std::uint32_t kNoDetails = UINT32_MAX;

using Digits = std::array<char, kPrefixDigits>;

Digits DigitsOf(std::uint32_t prefix) {
  Digits digits{};
  for (std::size_t i = 0; i < digits.size(); ++i) digits[i] = "0123456789abcdef"[prefix >> (28 - 4 * i) & 15];
  return digits;
}

}  // namespace

struct CommitSet::Spelling {
  Use use;
  std::uint32_t prefix = 0;
  std::uint32_t text = 0;  // Where it starts among its project's texts, if it has over eight digits.
  std::uint32_t details = kNoDetails;
  std::uint8_t digits = 0;
  bool is_source = false;
  bool is_commit = false;  // Once resolved: it stands for a Commit, as its longest spelling.
  bool is_twin = false;
};

// Reads the spellings of one project, whose texts it holds.
class CommitSet::Project {
 public:
  Project(const CommitSet& set, PlaceIndex index)
      : index_(index), place_(set.places_[index]), texts_(set.texts_.Read(index, buffer_).data()) {}

  [[nodiscard]] Id FamilyKey(const Spelling& s) const { return FamilyOf(CommitId(place_.key, s.prefix)); }
  [[nodiscard]] Id IdOf(const Spelling& commit) const {
    return commit.is_twin ? TwinId(place_.key, LongText(commit)) : CommitId(place_.key, commit.prefix);
  }

  void Resolve(std::span<Spelling> all, std::vector<Exception>& exceptions) const {
    boost::sort::pdqsort_branchless(all.begin(), all.end(), [](auto& a, auto& b) { return a.prefix < b.prefix; });
    for (auto begin = all.begin(), end = begin; begin != all.end(); begin = end) {
      while (end != all.end() && FamilyOf(end->prefix) == FamilyOf(begin->prefix)) ++end;
      if (end - begin == 1 && begin->digits >= kPrefixDigits) {
        begin->is_commit = true;
      } else {
        ResolveFamily({begin, end}, exceptions);
      }
    }
  }

  [[nodiscard]] std::vector<Spelling> Resolved(const Spool<Spelling>& all) const {
    std::vector<Spelling> buffer;
    const std::span<const Spelling> own = all.Read(index_, buffer);
    std::vector<Spelling> copy(own.begin(), own.end());
    std::vector<Exception> ignored;
    Resolve(copy, ignored);
    return copy;
  }

  void Encode(std::span<const Spelling> spellings, BlockWriter& rows) const {
    for (const Spelling& commit : spellings) {
      if (!commit.is_commit) continue;
      const Digits digits = DigitsOf(commit.prefix);
      rows[1].Add(IdOf(commit));
      rows[2].Add(place_.key);
      rows[3].Add(commit.digits > kPrefixDigits ? LongText(commit) : std::string_view(digits.data(), digits.size()));
      if (rows.columns().size() == kColumnsBeforeDetails) continue;
      const auto [title, author_name, author_email, authored_at] = DetailsOf(commit);
      rows[4].Add(title);
      rows[5].Add(author_name);
      rows[6].Add(author_email);
      rows[7].AddTime(authored_at / kSecond);
    }
    rows[0].AddRun(place_.path, rows[1].rows() - rows[0].rows());
  }

 private:
  using Details = std::tuple<std::string_view, std::string_view, std::string_view, Micros>;

  [[nodiscard]] std::string_view LongText(const Spelling& s) const { return {texts_ + s.text, s.digits}; }

  [[nodiscard]] Details DetailsOf(const Spelling& spelling) const {
    if (spelling.details == kNoDetails) return {};
    const char* at = texts_ + spelling.details;
    return {TextSpool::Next(at), TextSpool::Next(at), TextSpool::Next(at),
            ParseInteger(TextSpool::Next(at)).value_or(0)};
  }

  // For two spellings of one family.
  [[nodiscard]] bool Begins(const Spelling& shorter, const Spelling& longer) const {
    if (shorter.digits < kPrefixDigits) return true;
    if (shorter.prefix != longer.prefix || shorter.digits > longer.digits) return false;
    return shorter.digits == kPrefixDigits || LongText(longer).starts_with(LongText(shorter));
  }

  void ResolveFamily(std::span<Spelling> family, std::vector<Exception>& exceptions) const {
    // Longest first, so a spelling that begins no earlier one is a Commit. Seven digits never make one.
    std::ranges::sort(family, std::greater(), &Spelling::digits);
    std::vector<Spelling*> commits;
    for (Spelling& spelling : family) {
      const auto begun = [&](const Spelling* commit) { return Begins(spelling, *commit); };
      if (spelling.digits < kPrefixDigits || std::ranges::any_of(commits, begun)) continue;
      for (Spelling* commit : commits) {
        if (commit->prefix == spelling.prefix) commit->is_twin = spelling.is_twin = true;
      }
      spelling.is_commit = true;
      commits.push_back(&spelling);
    }
    for (const Spelling& spelling : family) {
      const auto begun = [&](const Spelling* commit) { return Begins(spelling, *commit); };
      const auto fits = std::ranges::count_if(commits, begun);
      Spelling* commit = fits == 1 ? *std::ranges::find_if(commits, begun) : nullptr;
      if (commit != nullptr && DetailsOf(*commit) < DetailsOf(spelling)) commit->details = spelling.details;
      const bool plain = commit != nullptr && !commit->is_twin && spelling.digits >= kPrefixDigits;
      if (plain || spelling.use.support.run == EdgeList::kNoRun) continue;
      const std::string sha = spelling.digits > kPrefixDigits
                                  ? std::string(LongText(spelling))
                                  : std::string(DigitsOf(spelling.prefix).data(), spelling.digits);
      exceptions.push_back(
          {spelling.use, spelling.is_source, index_, sha, commit == nullptr ? 0 : IdOf(*commit), fits > 1});
    }
    std::ranges::sort(family, {}, &Spelling::prefix);
  }

  PlaceIndex index_;
  const Place& place_;
  std::vector<char> buffer_;
  const char* texts_;
};

CommitSet::CommitSet(const NodeType& type, const Places& places, std::size_t most_bytes)
    : type_(type),
      places_(places),
      spellings_(std::make_shared<Spool<Spelling>>(places.all().size(), most_bytes)),
      texts_(places.all().size(), most_bytes / 2) {}

void CommitSet::Add(PlaceIndex project, std::string_view sha, Use use, bool is_source, const CommitDetails* details) {
  std::uint32_t text_at = 0, details_at = kNoDetails;
  if (sha.size() > kPrefixDigits) {
    std::array<char, 64> lower{};
    std::ranges::transform(sha, lower.begin(), LowerAscii);
    text_at = texts_.Add(project, {lower.data(), sha.size()});
  }
  if (details != nullptr) {
    has_details_ = true;
    details_at = texts_.AddTexts(
        project, {details->title, details->author_name, details->author_email, std::to_string(details->authored_at)});
  }
  if ((sha.size() > kPrefixDigits || details != nullptr) && texts_.SizeOf(project) >= kNoDetails) {
    throw Error({.what = "the commits of the project " + std::to_string(places_[project].key) + " have over 4 GiB",
                 .cause = "one batch holds that much of their SHAs, titles and authors",
                 .fix = "set handlers.entity-handler.batch_size_overrides.SystemNote to a tenth of its value (by "
                        "default 10000000)"});
  }
  spellings_->Emplace(project, use, ShaPrefix(sha), text_at, details_at, static_cast<std::uint8_t>(sha.size()),
                      is_source);
}

Ids CommitSet::Families() const {
  std::vector<Id> families;
  std::vector<Spelling> buffer;
  for (PlaceIndex index = 0; index < spellings_->lists(); ++index) {
    const Project project(*this, index);
    for (const Spelling& spelling : spellings_->Read(index, buffer)) families.push_back(project.FamilyKey(spelling));
  }
  return ToIds(std::move(families));
}

std::vector<CommitSet::Exception> CommitSet::Resolve() {
  std::array<std::vector<Exception>, 2> found;
  const auto every_other = [&](PlaceIndex first) {
    for (PlaceIndex index = first; index < spellings_->lists(); index += 2)
      spellings_->Edit(index, [&](std::span<Spelling> all) { Project(*this, index).Resolve(all, found[first]); });
  };
  RunTogether({[&] { every_other(0); }, [&] { every_other(1); }});
  found[0].insert(found[0].end(), found[1].begin(), found[1].end());
  return std::move(found[0]);
}

IdPairs CommitSet::FamiliesAndIds() const {
  IdPairs commits;
  std::vector<Spelling> buffer;
  for (PlaceIndex index = 0; index < spellings_->lists(); ++index) {
    const Project project(*this, index);
    for (const Spelling& spelling : spellings_->Read(index, buffer)) {
      if (spelling.is_commit) commits.emplace_back(project.FamilyKey(spelling), project.IdOf(spelling));
    }
  }
  return commits;
}

BlockSource CommitSet::Rows(bool draft) {
  struct Cursor {
    BlockWriter rows;
    PlaceIndex next = 0;
    std::unique_ptr<Project> project;
    std::vector<Spelling> spellings;
    std::span<const Spelling> rest;
  };
  Columns columns = WithRunsFirst(type_.table.columns);
  // Siphon's tables have none, and the engine fills in an absent column quicker than it reads an empty one.
  if (!has_details_) columns.resize(kColumnsBeforeDetails);
  return [this, draft, at = std::make_shared<Cursor>(Cursor{BlockWriter(columns)})] {
    while (at->rows.rows() < kRowsPerBlock && (!at->rest.empty() || at->next < spellings_->lists())) {
      if (at->rest.empty()) {
        at->project = std::make_unique<Project>(*this, at->next);
        at->spellings = draft ? at->project->Resolved(*spellings_) : spellings_->Take(at->next);
        at->rest = at->spellings;
        ++at->next;
      }
      const std::size_t count = std::min(at->rest.size(), kRowsPerBlock);
      at->project->Encode(at->rest.first(count), at->rows);
      at->rest = at->rest.subspan(count);
    }
    return at->rows.Take();
  };
}

}  // namespace weft
