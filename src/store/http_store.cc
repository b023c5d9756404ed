#include "store/http_store.h"

#include <algorithm>

#include "base/error.h"
#include "base/pool.h"
#include "base/text.h"
#include "store/http_exchange.h"

namespace weft {
namespace {

// Enough to keep a late error out of the user's output.
constexpr std::size_t kHeldBack = 32'768;

HttpTarget TargetOf(const ServerOptions& options) {
  std::optional<Url> url = ParseUrl(options.url);
  // The text is not shown: it may hold a password.
  if (!url) {
    throw Error({.what = "the ClickHouse address is not an http or https URL",
                 .fix = "write it as http://user:password@host:8123, with any of @ / # ? in the password %-encoded"});
  }
  if (url->user.empty()) url->user = options.user;
  if (url->password.empty()) url->password = options.password;
  return {*url, options.ca_file, options.patience};
}

std::uint64_t RowsWritten(HttpExchange& exchange) {
  exchange.Drain();
  const std::string header = exchange.Header("X-ClickHouse-Summary");
  std::string_view summary = header;
  constexpr std::string_view kField = R"("written_rows":")";
  const std::size_t at = summary.find(kField);
  if (at == std::string_view::npos) return 0;
  summary.remove_prefix(at + kField.size());
  return ParseInteger(summary.substr(0, summary.find('"'))).value_or(0);
}

class HttpStore : public Store {
 public:
  explicit HttpStore(const ServerOptions& options) : target_(TargetOf(options)) {}

  std::unique_ptr<ByteSource> Select(const Sql& select) override {
    HttpExchange::Options options = {{"default_format", "Native"},
                                     {"output_format_native_encode_types_in_binary_format", "0"}};
    for (const auto& setting : OptionalSettings().empty() ? EngineSettings() : select.pace().Settings())
      options.insert(setting);
    auto exchange = Open(options);
    exchange->SendQuery(select);
    return exchange;
  }

  void Render(const UserQuery& query, const TextSink& sink) override {
    HttpExchange::Options options = {{"default_format", query.format}, {"final", "1"}};
    if (!query.database.empty()) options["database"] = query.database;
    const auto exchange = Open(options);
    exchange->SendQuery(query.text);
    Bytes pending;
    while (exchange->Fill(pending)) {
      if (pending.size() <= kHeldBack) continue;
      sink(pending.view().substr(0, pending.size() - kHeldBack));
      pending.DropFront(pending.size() - kHeldBack);
    }
    sink(pending.view());
  }

  [[nodiscard]] bool shared() const override { return true; }

 protected:
  std::uint64_t Run(const Sql& statement) override {
    const auto exchange = Open({{"wait_end_of_query", "1"}});
    exchange->SendQuery(statement);
    return RowsWritten(*exchange);
  }

  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    HttpExchange::Options options = {{"wait_end_of_query", "1"}, {"query", insert + " FORMAT Native"}};
    // One stream cannot keep two busy, and each holds a block of its own.
    if (!OptionalSettings().empty()) options["max_insert_threads"] = "1";
    const auto exchange = Open(options);
    exchange->SendBlocks(std::move(first), rest);
    return RowsWritten(*exchange);
  }

 private:
  std::unique_ptr<HttpExchange> Open(HttpExchange::Options options) {
    options.insert(ReadingSettings().begin(), ReadingSettings().end());
    options.insert(OptionalSettings().begin(), OptionalSettings().end());
    return std::make_unique<HttpExchange>(connections_.Borrow(), target_, options);
  }

  // An older server refuses a setting that it lacks, and a user with readonly = 1 may change none.
  const EngineSettings& OptionalSettings() {
    const std::lock_guard lock(mutex_);
    if (optional_settings_) return *optional_settings_;
    HttpExchange exchange(connections_.Borrow(), target_, {});
    EngineSettings settings = WritingAndSpeedSettings();
    std::vector<std::string> names;
    for (const auto& [name, value] : settings) names.push_back(name);
    exchange.SendQuery(
        {"SELECT name FROM system.settings WHERE getSetting('readonly') != 1 AND name IN ('{}') FORMAT TSV",
         {Join(names, "', '")}});
    Bytes answer;
    while (exchange.Fill(answer) && answer.size() < kHeldBack) continue;
    const std::vector<std::string_view> known = Split(answer.view(), '\n');
    std::erase_if(settings, [&](const auto& setting) { return std::ranges::count(known, setting.first) == 0; });
    return optional_settings_.emplace(std::move(settings));
  }

  std::mutex mutex_;
  std::optional<EngineSettings> optional_settings_;
  HttpTarget target_;
  Pool<HttpConnection> connections_{
      [] { return std::make_unique<HttpConnection>(curl_multi_init(), curl_multi_cleanup); }};
};

}  // namespace

std::unique_ptr<Store> OpenHttpStore(const ServerOptions& options) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  return std::make_unique<HttpStore>(options);
}

}  // namespace weft
