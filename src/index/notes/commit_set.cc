#include "index/notes/commit_set.h"

#include <algorithm>
#include <array>
#include <memory>

#include "base/parallel.h"
#include "base/text.h"
#include "ontology/commit_id.h"
#include "store/block_writer.h"

namespace weft {
namespace {

constexpr std::size_t kRowsPerBlock = 65'536;
constexpr std::size_t kPrefixDigits = 8;

}  // namespace

void CommitSet::Add(PlaceIndex project, std::string_view sha, Use use, bool is_source, const CommitDetails* details) {
  Spelling spelling{
      .prefix = ShaPrefix(sha), .digits = static_cast<std::uint8_t>(sha.size()), .is_source = is_source, .use = use};
  if (sha.size() > kPrefixDigits) {
    spelling.text = texts_.size();
    texts_ += sha;
    std::transform(sha.begin(), sha.end(), texts_.begin() + spelling.text, LowerAscii);
  }
  if (details != nullptr) {
    spelling.details = details_.size();
    details_.push_back(*details);
  }
  by_place_[project].push_back(spelling);
}

Ids CommitSet::Families() const {
  std::vector<Id> families;
  for (PlaceIndex project = 0; project < by_place_.size(); ++project) {
    for (const Spelling& s : by_place_[project]) families.push_back(FamilyOf(CommitId(places_[project].key, s.prefix)));
  }
  return ToIds(std::move(families));
}

std::string CommitSet::TextOf(const Spelling& spelling) const {
  if (spelling.digits > kPrefixDigits) return std::string(LongText(spelling));
  std::string text(spelling.digits, '0');
  for (std::size_t i = 0; i < text.size(); ++i) text[i] = "0123456789abcdef"[spelling.prefix >> (28 - 4 * i) & 15];
  return text;
}

// For two spellings of one family.
bool CommitSet::Begins(const Spelling& shorter, const Spelling& longer) const {
  if (shorter.digits < kPrefixDigits) return true;
  if (shorter.prefix != longer.prefix || shorter.digits > longer.digits) return false;
  return shorter.digits == kPrefixDigits || LongText(longer).starts_with(LongText(shorter));
}

Id CommitSet::IdOf(PlaceIndex project, const Spelling& commit) const {
  const Id key = places_[project].key;
  return commit.is_twin ? TwinId(key, LongText(commit)) : CommitId(key, commit.prefix);
}

void CommitSet::ResolveFamily(PlaceIndex project, std::span<Spelling> family, std::vector<Exception>& exceptions) {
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
    if (commit != nullptr && details_[commit->details] < details_[spelling.details]) commit->details = spelling.details;
    const bool plain = commit != nullptr && !commit->is_twin && spelling.digits >= kPrefixDigits;
    if (plain || spelling.use.support.place == kNoPlace) continue;
    exceptions.push_back({spelling.use, spelling.is_source, project, TextOf(spelling),
                          commit == nullptr ? 0 : IdOf(project, *commit), fits > 1});
  }
  std::ranges::sort(family, {}, &Spelling::prefix);
}

void CommitSet::ResolveProject(PlaceIndex project, std::vector<Exception>& exceptions) {
  std::vector<Spelling>& spellings = by_place_[project];
  std::sort(spellings.begin(), spellings.end(), [](const auto& a, const auto& b) { return a.prefix < b.prefix; });
  for (auto begin = spellings.begin(), end = begin; begin != spellings.end(); begin = end) {
    while (end != spellings.end() && FamilyOf(end->prefix) == FamilyOf(begin->prefix)) ++end;
    if (end - begin == 1 && begin->digits >= kPrefixDigits) {
      begin->is_commit = true;
    } else {
      ResolveFamily(project, {begin, end}, exceptions);
    }
  }
}

std::vector<CommitSet::Exception> CommitSet::Resolve() {
  std::array<std::vector<Exception>, 2> found;
  const auto every_other = [&](PlaceIndex first) {
    for (PlaceIndex project = first; project < by_place_.size(); project += 2) ResolveProject(project, found[first]);
  };
  RunTogether({[&] { every_other(0); }, [&] { every_other(1); }});
  found[0].insert(found[0].end(), found[1].begin(), found[1].end());
  return std::move(found[0]);
}

IdPairs CommitSet::FamiliesAndIds() const {
  IdPairs commits;
  for (PlaceIndex project = 0; project < by_place_.size(); ++project) {
    for (const Spelling& s : by_place_[project]) {
      if (s.is_commit) commits.emplace_back(FamilyOf(CommitId(places_[project].key, s.prefix)), IdOf(project, s));
    }
  }
  return commits;
}

BlockSource CommitSet::Blocks() {
  return [this, writer = std::make_shared<BlockWriter>(type_.table.columns), project = PlaceIndex{0}]() mutable {
    BlockWriter& rows = *writer;
    for (; project < by_place_.size() && rows.rows() < kRowsPerBlock; ++project) {
      for (const Spelling& commit : by_place_[project]) {
        if (!commit.is_commit) continue;
        const CommitDetails& details = details_[commit.details];
        rows[0].Add(places_[project].path);
        rows[1].Add(IdOf(project, commit));
        rows[2].Add(places_[project].key);
        commit.digits > kPrefixDigits ? rows[3].Add(LongText(commit)) : rows[3].Add(TextOf(commit));
        rows[4].Add(details.title);
        rows[5].Add(details.author_name);
        rows[6].Add(details.author_email);
        rows[7].AddTime(details.authored_at / kSecond);
      }
    }
    return rows.Take();
  };
}

}  // namespace weft
