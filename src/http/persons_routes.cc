#include "http/persons_routes.h"

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "persons/corrections.h"
#include "persons/log_schema.h"
#include "persons/tenants.h"

namespace weft {
namespace {

constexpr std::size_t kMostBindings = 1000;

struct Refusal {
  int status;
  const char* category;
  std::string detail;
  Json context = Json::object();
};

std::string Dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

HttpResponse ProblemResponse(const Refusal& refusal) {
  std::string title = ReplaceAll(refusal.category, "_", " ");
  title[0] = static_cast<char>(std::toupper(title[0]));
  const Json body = {{"type", std::string("gts://gts.cf.core.errors.err.v1~cf.core.err.") + refusal.category + ".v1~"},
                     {"title", title},
                     {"status", refusal.status},
                     {"detail", refusal.detail},
                     {"context", refusal.context}};
  HttpResponse response{refusal.status, "application/problem+json", Dump(body)};
  if (refusal.status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

[[noreturn]] void Invalid(const std::string& detail) { throw Refusal{400, "invalid_argument", detail}; }

Uuid UuidOf(const std::string& text, const std::string& what) {
  const std::optional<Uuid> uuid = Uuid::Parse(text);
  if (!uuid) Invalid(what + " is not a UUID");
  return *uuid;
}

Uuid UuidField(const Json& object, const char* key) { return UuidOf(object.at(key), key); }

SourceAccount AccountOf(const Json& holder) {
  const Json& account = holder.at("account");
  return {account.at("source"), UuidField(account, "source_id"), account.at("id")};
}

// What a request asks for, once its arguments have been read.
using Action = std::function<Json(const Identity&, const Caller&)>;

Action ReadJournalRequest(const HttpRequest& request) {
  JournalFilter filter{.type = request.captures[0]};
  if (!request.captures[1].empty()) filter.id = UuidOf(request.captures[1], "the id");
  if (!filter.id) filter.status = request.Query("status");
  if (!filter.id && request.query.contains("limit")) {
    const std::optional<std::int64_t> limit = ParseInteger(request.Query("limit"));
    if (!limit) Invalid("limit is not an integer");
    filter.limit = *limit;
  }
  return [filter](const Identity& identity, const Caller& caller) mutable -> Json {
    filter.tenant = caller.tenant;
    const Json items = ReadJournal(*OpenLog(identity), filter);
    if (!filter.id) return {{"items", items}, {"next_cursor", nullptr}};
    if (!items.empty()) return items[0];
    throw Refusal{
        404,
        "not_found",
        "no such operation",
        {{"resource_name", filter.id->Text()},
         {"resource_type", "gts.cf.insight.identity_resolution." + ReplaceAll(filter.type, "-", "_") + ".v1~"}}};
  };
}

std::function<Json(Corrector&)> ReadVerb(const std::string& verb, const Json& body) {
  if (verb == "detach") return [account = AccountOf(body)](Corrector& corrector) { return corrector.Detach(account); };
  if (verb == "exclude")
    return [account = AccountOf(body)](Corrector& corrector) { return corrector.Exclude({account}); };
  if (verb == "merge") {
    return [source = UuidField(body, "source_person_id"), target = UuidField(body, "target_person_id")](
               Corrector& corrector) { return corrector.Merge(source, target); };
  }
  const Json& list = body.at("bindings");
  if (!list.is_array() || list.empty() || list.size() > kMostBindings) Invalid("bindings is a list of 1 to 1000");
  std::vector<AccountBinding> bindings;
  for (const Json& binding : list) bindings.push_back({AccountOf(binding), UuidField(binding, "person_id")});
  return [bindings](Corrector& corrector) { return corrector.Bind(bindings); };
}

Action ReadCorrection(const HttpRequest& request) try {
  // Copying a value that is nested without end would overflow the stack.
  const Json body = Json::parse(request.body, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 16) Invalid("the body is nested too deeply");
    return true;
  });
  const std::string comment = body.value("comment", Json()).is_null() ? "" : body.at("comment").get<std::string>();
  return [comment, verb = ReadVerb(request.captures[0], body)](const Identity& identity, const Caller& caller) {
    Corrector corrector(identity, caller.tenant, caller.person, comment);
    return verb(corrector);
  };
} catch (const Json::exception&) {
  Invalid("the body is not JSON with the fields that this verb takes");
}

// The order of the checks is the contract's.
HttpResponse Serve(const Identity& identity, TokenChecker& tokens, const HttpRequest& request,
                   Action (*read)(const HttpRequest&)) try {
  const std::optional<Caller> caller = tokens.Check(request.Header("authorization"));
  if (!caller) throw Refusal{401, "unauthenticated", "a valid bearer token is needed"};
  const Action action = read(request);
  if (caller->person.nil()) throw Refusal{401, "unauthenticated", "the token names no person"};
  if (caller->tenant.nil()) {
    throw Refusal{
        400,
        "failed_precondition",
        "the token names no tenant",
        {{"violations",
          Json::array({{{"type", "tenant_unresolved"}, {"code", "tenant_unresolved"}, {"subject", "tenant_id"}}})}}};
  }
  if (!IsAdmin(*OpenLog(identity), caller->tenant, caller->person))
    throw Refusal{403, "permission_denied", "the caller is not an admin of this tenant"};
  return {.body = Dump(action(identity, *caller))};
} catch (const Refusal& refusal) {
  return ProblemResponse(refusal);
} catch (const BadCorrection& bad) {
  return ProblemResponse({bad.not_found ? 404 : 400, bad.not_found ? "not_found" : "invalid_argument", bad.what()});
} catch (const Error& error) {
  LogFailure("serving a persons route", error);
  if (error.problem().kind == ErrorKind::kBusy)
    return ProblemResponse({409, "aborted", "a seed is under way; try again"});
  return ProblemResponse({500, "internal", "the server's log says why"});
}

}  // namespace

void AddPersonsRoutes(HttpServer& server, const Identity& identity, TokenChecker& tokens) {
  server.Get("/v1/(persons-sync|persons-seed)(?:/([^/]+))?",
             [&](const HttpRequest& request) { return Serve(identity, tokens, request, ReadJournalRequest); });
  server.Post("/v1/resolution/(bind|merge|detach|exclude)",
              [&](const HttpRequest& request) { return Serve(identity, tokens, request, ReadCorrection); });
}

}  // namespace weft
