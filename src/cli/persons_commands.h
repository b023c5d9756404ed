// The commands under `weft persons`. Each prints its result, or throws.
#pragma once

#include "cli/session.h"

namespace weft {

struct PersonsArguments {
  std::vector<std::string> names;
  std::string comment;
  bool force = false, reset_watermark = false, unresolved = false;
};

void RunPersonsSync(Session& session, const PersonsArguments& arguments);
void RunPersonsSeed(Session& session, const PersonsArguments& arguments);
// `verb` is bind, merge, detach, exclude, import or erase.
void RunPersonsCorrection(Session& session, const std::string& verb, const PersonsArguments& arguments);
void RunPersonsList(Session& session, const PersonsArguments& arguments);

// For after a command that filled the lake.
void SeedPersons(Session& session);
// The demo's user ids are also real users'. Only a store that keeps everything in its folder seeds them by itself.
void ForgetDemoPersons(Session& session);

}  // namespace weft
