#include "http/answer_routes.h"

#include <semaphore>

#include "base/log.h"
#include "query/answers.h"

namespace weft {
namespace {

// With the limit on each, this bounds the memory of all.
constexpr int kQuestionsAtOnce = 4;
using Turns = std::counting_semaphore<kQuestionsAtOnce>;

constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

HttpResponse Refusal(int status, const Problem& problem) {
  HttpResponse response{
      .status = status,
      .body = JsonText({{"error", {{"what", problem.what}, {"cause", problem.cause}, {"fix", problem.fix}}}})};
  if (status == 401) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

HttpResponse Misaddressed() {
  return Refusal(403, {.what = "the request's Host or Origin is not this server's",
                       .fix = "use the address that `weft run` printed, or add the name to the setting run.hosts"});
}

HttpResponse Answer(Answers& answers, Turns& turns, const HttpRequest& request) try {
  const Question& question = QuestionNamed(request.captures[0]);
  if (!turns.try_acquire_for(std::chrono::seconds(10)))
    return Refusal(503, {.what = "too many questions are under way", .fix = "try again"});
  const std::unique_ptr<Turns, void (*)(Turns*)> turn(&turns, [](Turns* taken) { taken->release(); });
  return {.body = JsonText(answers.Ask(question.name, ArgumentsFromText(question.parameters, request.query)))};
} catch (const Error& error) {
  if (!error.problem().may_pass) return Refusal(400, error.problem());
  LogFailure("answering " + request.captures[0], error);
  return Refusal(503, {.what = "the store did not answer", .fix = "try again; the server's log says why"});
}

void AddFile(HttpServer& server, const Access& access, const char* pattern, const char* file, const char* type) {
  server.Get(pattern, [&access, file, type](const HttpRequest& request) -> HttpResponse {
    if (!access.IsAddressedHere(request)) return Misaddressed();
    if (std::ranges::count(EmbeddedFiles(), file, &EmbeddedFile::path) == 0)
      return Refusal(404, {.what = "this weft was built without its web page", .fix = "build it with ./dev build"});
    return {200,
            type,
            std::string(EmbeddedText(file)),
            {{"Content-Security-Policy", kPolicy}, {"Referrer-Policy", "no-referrer"}}};
  });
}

}  // namespace

void AddAnswerRoutes(HttpServer& server, Answers& answers, const Access& access) {
  AddFile(server, access, "/", "web/index.html", "text/html");
  AddFile(server, access, "/page\\.css", "web/page.css", "text/css");
  AddFile(server, access, "/page\\.js", "web/dist/page.js", "text/javascript");
  server.Get("/api/([a-z]+)", [&, turns = std::make_shared<Turns>(kQuestionsAtOnce)](const HttpRequest& request) {
    if (!access.IsAddressedHere(request)) return Misaddressed();
    const Access::Verdict verdict = access.Judge(request);
    if (verdict == Access::Verdict::kAllowed) return Answer(answers, *turns, request);
    return Refusal(verdict == Access::Verdict::kUnknown ? 401 : 403,
                   {.what = "this needs the access token, or an admin's JWT",
                    .fix = "open the address that `weft run` printed, or send `Authorization: Bearer TOKEN`"});
  });
}

}  // namespace weft
