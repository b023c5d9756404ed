#include "sources/api/gitlab.h"

#include <curl/curl.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/url.h"

namespace weft {
namespace {

constexpr int kMostFailures = 6, kMostWaits = 30, kMostRedirects = 5, kMostWalks = 4, kDeepest = 64;
constexpr std::int64_t kLongestWaitSeconds = 3600;
constexpr std::chrono::milliseconds kFirstPause(250);

std::int64_t SecondsOf(const std::string& http_date) { return curl_getdate(http_date.c_str(), nullptr); }

// Only its query is used, so the token never follows a link to another place, and a wrong external_url does no harm.
std::string NextQuery(const std::string& link) {
  static const RE2 next(R"re(<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b)re");
  std::string query;
  RE2::PartialMatch(link, next, &query);
  return query;
}

std::string Paged(const std::string& query) { return "per_page=100" + (query.empty() ? "" : "&" + query); }

}  // namespace

const GitLab::Value& At(const GitLab::Value& object, const char* key, const char* inner) {
  static const GitLab::Value null;
  const GitLab::Value& value = object.contains(key) ? object[key] : null;
  return inner == nullptr ? value : At(value, inner);
}

std::int64_t NumberOf(const GitLab::Value& value) { return value.is_number_integer() ? value.get<std::int64_t>() : 0; }
std::string TextOf(const GitLab::Value& value) { return value.is_string() ? value.get<std::string>() : ""; }

GitLab::GitLab(std::string url, const std::string& token, const std::string& ca_file, std::stop_token stop)
    : url_(std::move(url)),
      headers_({"PRIVATE-TOKEN: " + token}),
      client_(ca_file, "pull.ca_file"),
      stop_(std::move(stop)) {}

void GitLab::HoldBack(const HttpAnswer& answer) {
  const std::int64_t now =
      SecondsOf(answer.Header("date")) > 0 ? SecondsOf(answer.Header("date")) : WallClock() / kSecond;
  const std::string after = answer.Header("retry-after");
  const std::int64_t until =
      SecondsOf(after) > 0 ? SecondsOf(after) : ParseInteger(answer.Header("ratelimit-reset")).value_or(now + 60);
  const std::chrono::seconds wait(
      std::clamp<std::int64_t>(ParseInteger(after).value_or(std::max(until, now) - now), 1, kLongestWaitSeconds));
  if (quiet_until_.exchange(Clock::now() + wait) < Clock::now())
    Log(fmt::format("GitLab's rate limit is reached; waiting {} s.", wait.count()));
}

HttpAnswer GitLab::Send(const std::string& url) {
  for (int failures = 0, waits = 0;;) {
    if (!Pause(stop_, quiet_until_.load() - Clock::now()))
      throw Error({.what = "stopped by a signal", .fix = "run the command again; it goes on from here"});
    try {
      ++requests_;
      HttpAnswer answer = client_.Get(url, headers_);
      if (answer.status == 429 && ++waits < kMostWaits) {
        HoldBack(answer);
        continue;
      }
      if (answer.status < 500 && answer.status != 429 && answer.status != 408) return answer;
      throw Error({.what = fmt::format("GitLab answered {} for {}", answer.status, url.substr(0, url.find('?'))),
                   .fix = "run the command again later; it goes on from here",
                   .may_pass = true});
    } catch (const Error& error) {
      if (!error.problem().may_pass || ++failures == kMostFailures) throw;
      Pause(stop_, kFirstPause * (1 << (failures - 1)));
    }
  }
}

GitLab::Page GitLab::Fetch(const std::string& path, const std::string& query, bool is_list) {
  const std::string origin = ParseUrl(url_).value_or(Url()).origin;
  HttpAnswer answer = Send(url_ + "/api/v4" + path + (query.empty() ? "" : "?" + query));
  for (int hops = 0; answer.status / 100 == 3; ++hops) {
    std::string location = (answer.Header("location").starts_with('/') ? origin : "") + answer.Header("location");
    // Behind a proxy, GitLab can name a moved project under another scheme or host than the one it was asked at.
    if (const std::size_t api = location.find("/api/v4/"); api != std::string::npos && !location.ends_with(path))
      location = url_ + location.substr(api);
    const std::string other = ParseUrl(location).value_or(Url()).origin;
    if (other != origin || hops == kMostRedirects) {
      throw Error({.what = fmt::format("{} redirects to {}", url_,
                                       other == origin ? "itself without end"
                                       : other.empty() ? "no address"
                                                       : other),
                   .cause = "the token is sent only to the address that you gave",
                   .fix = "give GitLab's own address"});
    }
    answer = Send(location);
  }
  if (answer.status == 401 || (answer.status == 403 && answer.body.find("insufficient_scope") != std::string::npos)) {
    throw Error(
        {.what = url_ + " refused the token", .fix = "put a current token with the read_api scope in GITLAB_TOKEN"});
  }
  if (answer.status == 403 || answer.status == 404) throw Denied{answer.status};
  if (const std::int64_t date = SecondsOf(answer.Header("date")); began_ == 0) {
    began_ = (date > 0 ? date * kSecond : WallClock()) -
             std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - opened_).count();
  }
  // Copying a value that is nested without end would overflow the stack.
  Page page{Value::parse(
                answer.body,
                [](int depth, Value::parse_event_t /*event*/, Value& /*value*/) { return depth < kDeepest; }, false),
            NextQuery(answer.Header("link")), answer.Header("x-total")};
  if (answer.status == 200 && (is_list ? page.body.is_array() : page.body.is_object())) return page;
  throw Error({.what = fmt::format("{}/api/v4{} did not answer as GitLab does", url_, path),
               .cause = answer.status == 200 ? "its answer is not the JSON expected"
                                             : fmt::format("its status is {}", answer.status),
               .fix = "give the instance's address, as in https://gitlab.example.com, and check any proxy in between"});
}

GitLab::Value GitLab::Get(const std::string& path, const std::string& query) { return Fetch(path, query, false).body; }

// A deletion pulls a later entry onto a page that was already read. The total is no end mark, but it shows that.
std::vector<GitLab::Value> GitLab::List(const std::string& path, const std::string& query) {
  for (int walk = 1;; ++walk) {
    std::vector<Value> entries;
    std::set<std::string> totals, asked;
    std::set<Value> ids;
    for (std::string next = Paged(query); !next.empty() && asked.insert(next).second;) {
      Page page = Fetch(path, next, true);
      totals.insert(page.total);
      for (Value& entry : page.body) {
        if (At(entry, "id").is_null() || ids.insert(entry["id"]).second) entries.push_back(std::move(entry));
      }
      next = page.next;
    }
    if (totals.size() == 1 || walk == kMostWalks) return entries;
  }
}

// While there is a next page, it asks for what is no newer than the last entry, which no change can shift and no offset
// limit stops. Only a page that gets no further in time is left by its link.
void GitLab::ListUpdated(const std::string& path, const std::string& query, Micros since,
                         const std::function<void(const Value&)>& visit) {
  const auto bound = [](const char* name, Micros time) {
    return fmt::format("&updated_{}={}", name, PercentEncoded(FormatTime(time, true)));
  };
  const std::string first = Paged(query) + "&order_by=updated_at&sort=desc" + (since == 0 ? "" : bound("after", since));
  Micros oldest = INT64_MAX;
  for (std::string next = first, asked; !next.empty() && next != asked;) {
    const Page page = Fetch(path, asked = next, true);
    for (const Value& entry : page.body) visit(entry);
    const Micros last = page.body.empty() ? 0 : TimeOf(At(page.body.back(), "updated_at"));
    next = page.next;
    // Times are printed to the millisecond, and stored more finely.
    if (!next.empty() && last != 0 && last < oldest) next = first + bound("before", (oldest = last) + 1000);
  }
}

}  // namespace weft
