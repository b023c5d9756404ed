#include "notes/templates.h"

#include <array>

namespace weft {
namespace {

using enum Meaning;
using enum PathStyle;

constexpr auto kTemplates = std::to_array<Template>({
    {"cross_reference", "mentioned in {noun }{ref}", kMention, "mention"},

    {"commit", "added {n} commit{commits}", kAddsCommits},
    {"commit", "added {n} new commit{commits}", kAddsCommits},

    {"closed", "closed", kCloses},
    {"closed", "closed via {noun }{ref}", kCloses, "closed"},
    {"closed", "closed with {noun }{ref}", kCloses, "closed"},
    {"closed", "status changed to closed", kCloses},
    {"closed", "status changed to closed by {noun }{ref}", kCloses, "closed"},
    {"closed", "resolved the corresponding error and closed the issue", kCloses},
    {"closed", "resolved the corresponding error and closed the issue.", kCloses},
    {"closed", "automatically closed this {text} because the alert resolved", kCloses},
    {"closed", "automatically closed this {text} because the alert resolved.", kCloses},
    {"opened", "reopened", kReopens},
    {"opened", "reopened via {noun }{aside}", kReopens},
    {"opened", "reopened with {noun }{aside}", kReopens},
    {"opened", "status changed to reopened", kReopens},
    {"opened", "status changed to reopened by {noun }{aside}", kReopens},
    {"merged", "merged", kMerges},
    {"merged", "merged manually", kMerges},
    {"merged", "merged via {noun }{aside}", kMerges},
    {"merged", "merged with {noun }{aside}", kMerges},
    {"merged", "status changed to merged", kMerges},
    {"merged", "status changed to merged by {noun }{aside}", kMerges},

    {"relate", "marked as related to {list}", kRelates},
    {"relate", "marked this {text} as related to {list}", kRelates},
    {"relate", "marked this {text} as blocking {list}", kBlocks},
    {"relate", "marked this {text} as blocked by {list}", kBlockedBy},
    {"unrelate", "removed the relation with {ref}", kUnrelates},

    {"moved", "moved to {ref}", kMention, "moved_from"},
    {"moved", "moved from {ref}", kMention, "moved_to"},
    {"moved", "promoted to {text} {ref}", kMention, "promoted_from"},
    {"moved", "promoted from {text} {ref}", kMention, "promoted_to"},
    {"moved", "moved child {text} {ref} to {aside}", kLeaves, "child_of", kAbsolute},
    {"moved", "moved child {text} {ref} to epic {aside}", kLeaves, "child_of", kAbsolute},
    {"cloned", "cloned to {ref}", kMention, "cloned_from"},
    {"cloned", "cloned from {ref}", kMention, "cloned_to"},
    {"duplicate", "marked this issue as a duplicate of {ref}", kMention, "duplicated_by"},
    {"duplicate", "marked {ref} as a duplicate of this issue", kMention, "duplicate_of"},

    {"relate_to_child", "added {ref} as child {text}", kJoins, "child_of", kAbsolute},
    {"relate_to_parent", "added {ref} as parent {text}", kJoins, "parent_of", kAbsolute},
    {"unrelate_from_child", "removed child {text} {ref}", kLeaves, "child_of", kAbsolute},
    {"unrelate_from_parent", "removed parent {text} {ref}", kLeaves, "parent_of", kAbsolute},
    {"epic_issue_added", "added issue {ref}", kJoins, "child_of"},
    {"epic_issue_removed", "removed issue {ref}", kLeaves, "child_of"},
    {"issue_added_to_epic", "added to epic {ref}", kJoins, "parent_of"},
    {"issue_removed_from_epic", "removed from epic {ref}", kLeaves, "parent_of"},
    {"issue_changed_epic", "changed epic to {ref}", kJoins, "parent_of"},
    {"epic_issue_moved", "added issue {ref} from epic {aside}", kJoins, "child_of", kSecondGroup},
    {"epic_issue_moved", "moved issue {ref} to epic {aside}", kLeaves, "child_of", kSecondGroup},
    {"relate_epic", "added epic {ref} as child epic", kJoins, "child_of"},
    {"relate_epic", "added epic {ref} as parent epic", kJoins, "parent_of"},
    {"unrelate_epic", "removed child epic {ref}", kLeaves, "child_of"},
    {"unrelate_epic", "removed parent epic {ref}", kLeaves, "parent_of"},

    {"merge", "created merge request {ref} to address this issue", kMention, "addresses"},
    {"merge", "enabled an automatic merge when all merge checks for {ref} pass", kSetsAutoMerge},
    {"merge", "enabled an automatic merge when the pipeline for {ref} succeeds", kSetsAutoMerge},
    {"merge", "enabled an automatic merge when the build for {ref} succeeds", kSetsAutoMerge},
    {"merge", "enabled automatic add to merge train when the pipeline for {ref} succeeds", kSetsAutoMerge},
    {"merge", "canceled the automatic merge", kCancelsAutoMerge},
    {"merge", "aborted the automatic merge because {text}", kCancelsAutoMerge},
    {"merge", "cancelled automatic add to merge train", kCancelsAutoMerge},
    {"merge", "aborted automatic add to merge train because {text}", kCancelsAutoMerge},
    {"merge", "removed this merge request from the merge train", kCancelsAutoMerge},
    {"merge", "removed this merge request from the merge train because {text}", kCancelsAutoMerge},
    {"merge", "enabled automatic add to merge train when checks pass"},
    {"merge", "started a [merge train]({text})"},
    {"merge", "added this merge request to the [merge train]({text}) at position {n}"},
    {"auto_merge_aborted_target_branch_updated", "aborted the automatic merge because {text}", kCancelsAutoMerge},
    {"auto_merge_aborted_target_branch_merged", "aborted the automatic merge because {text}", kCancelsAutoMerge},

    {"cherry_pick", "picked the changes into the branch [`{text}`]({text}) with commit {ref}", kMention,
     "cherry_pick_of"},
    {"discussion", "created {ref} to continue this discussion", kMention, "continues"},
    {"discussion", "added {ref} to continue this discussion", kMention, "continues"},
    {"title", "marked this merge request as **draft** from {aside}"},
    {"title", "marked as a **Work In Progress** from {aside}"},
});

}  // namespace

std::span<const Template> Templates() { return kTemplates; }

}  // namespace weft
