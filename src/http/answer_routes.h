// The web page, and the named questions that it asks.
#pragma once

#include "http/access.h"

namespace weft {

class Answers;

void AddAnswerRoutes(HttpServer& server, Answers& answers, const Access& access);

}  // namespace weft
