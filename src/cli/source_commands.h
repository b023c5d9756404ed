// The commands that read a live GitLab: pull and replicate, alone and inside `weft run`.
#pragma once

#include <thread>

#include "cli/output.h"
#include "cli/session.h"

namespace weft {

// What only the command line gives. The rest are settings.
struct SourceArguments {
  std::vector<std::string> paths;
  bool full = false, accept_role = false, rename = false, forget = false, once = false, resync = false, replace = false,
       remove = false;
};

void RunPull(Session& session, const SourceArguments& arguments);
void RunReplicate(Session& session, const SourceArguments& arguments);

// One thread for each source that the settings name. Of several processes, one at a time does the work.
std::vector<std::jthread> StartSources(Session& session, const std::stop_token& stop);

// Their part of `weft status`.
Json SourcesJson(Session& session);
std::string SourcesText(const Json& sources);

}  // namespace weft
