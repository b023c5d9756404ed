// The journal and the corrections over HTTP, for admins.
#pragma once

#include "http/server.h"
#include "http/tokens.h"
#include "persons/identity.h"

namespace weft {

void AddPersonsRoutes(HttpServer& server, const Identity& identity, TokenChecker& tokens);

}  // namespace weft
