#include "notes/actions.h"

#include <algorithm>
#include <array>

namespace weft {
namespace {

constexpr bool kFullyTemplated = true;

// Follows GitLab 19, both editions. `./dev check-actions` reads the names from these lines.
constexpr auto kActions = std::to_array<KnownAction>({
    {"alert_issue_added"},
    {"approvals_reset"},
    {"approved"},
    {"assignee"},
    {"auto_merge_aborted_target_branch_merged"},
    {"auto_merge_aborted_target_branch_updated"},
    {"branch"},
    {"checkin_reminder"},
    {"cherry_pick", kFullyTemplated},
    {"cloned", kFullyTemplated},
    {"closed", kFullyTemplated},
    {"color"},
    {"commit", kFullyTemplated},
    {"confidential"},
    {"contact"},
    {"cross_reference", kFullyTemplated},
    {"custom_field"},
    {"description"},
    {"designs_added"},
    {"designs_discussion_added"},
    {"designs_modified"},
    {"designs_removed"},
    {"discussion"},
    {"due_date"},
    {"duo_agent_completed"},
    {"duo_agent_failed"},
    {"duo_agent_started"},
    {"duo_agent_stopped"},
    {"duo_code_review_started"},
    {"duo_mention_started"},
    {"duplicate", kFullyTemplated},
    {"epic_date_changed"},
    {"epic_issue_added", kFullyTemplated},
    {"epic_issue_moved", kFullyTemplated},
    {"epic_issue_removed", kFullyTemplated},
    {"health_status"},
    {"issue_added_to_epic", kFullyTemplated},
    {"issue_changed_epic", kFullyTemplated},
    {"issue_email_participants"},
    {"issue_removed_from_epic", kFullyTemplated},
    {"issue_type"},
    {"iteration"},
    {"label"},
    {"locked"},
    {"merge", kFullyTemplated},
    {"merged", kFullyTemplated},
    {"milestone"},
    {"moved", kFullyTemplated},
    {"new_alert_added"},
    {"notify_service"},
    {"opened", kFullyTemplated},
    {"outdated"},
    {"override"},
    {"paging_started"},
    {"pinned_embed"},
    {"progress"},
    {"published"},
    {"relate", kFullyTemplated},
    {"relate_epic", kFullyTemplated},
    {"relate_to_child", kFullyTemplated},
    {"relate_to_parent", kFullyTemplated},
    {"requested_changes"},
    {"reviewed"},
    {"reviewer"},
    {"severity"},
    {"start_date_or_due_date"},
    {"status"},
    {"tag"},
    {"task"},
    {"time_tracking"},
    {"timeline_event"},
    {"title"},
    {"unapproved"},
    {"unlocked"},
    {"unrelate", kFullyTemplated},
    {"unrelate_epic", kFullyTemplated},
    {"unrelate_from_child", kFullyTemplated},
    {"unrelate_from_parent", kFullyTemplated},
    {"visible"},
    {"vulnerability_confirmed"},
    {"vulnerability_detected"},
    {"vulnerability_dismissed"},
    {"vulnerability_resolved"},
    {"vulnerability_severity_changed"},
    {"weight"},
    {"work_item_status"},
});
static_assert(std::ranges::is_sorted(kActions, {}, &KnownAction::name) && kActions.size() < kUnknownAction);

}  // namespace

std::span<const KnownAction> KnownActions() { return kActions; }

Action FindAction(std::string_view name) {
  if (name.empty()) return kNoAction;
  const auto* found = std::ranges::lower_bound(kActions, name, {}, &KnownAction::name);
  return found != kActions.end() && found->name == name ? found - kActions.begin() : kUnknownAction;
}

}  // namespace weft
