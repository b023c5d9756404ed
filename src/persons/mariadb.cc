#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <sys/socket.h>

#include "base/error.h"
#include "base/url.h"
#include "persons/log_connection.h"

namespace weft {
namespace {

constexpr unsigned kConnectSeconds = 10, kReadSeconds = 600;

const char* FixFor(unsigned code) {
  switch (code) {
    case ER_NO_SUCH_TABLE:
      return "run `weft migrate` with the same --mariadb";
    case ER_ACCESS_DENIED_ERROR:
      return "check the user and password in --mariadb, or the setting mariadb.password";
    case ER_DBACCESS_DENIED_ERROR:
    case ER_TABLEACCESS_DENIED_ERROR:
      return "grant that right to the user in --mariadb";
    case ER_NET_PACKET_TOO_LARGE:
      return "raise MariaDB's max_allowed_packet, or split the file";
    case ER_NOT_SUPPORTED_YET:
      return "use one MariaDB primary; Galera lacks the locks that weft needs";
    case ER_BAD_DB_ERROR:
      return "create that database, or name another in --mariadb";
    case CR_SSL_CONNECTION_ERROR:
      return "check the setting mariadb.ca_file";
    default:
      return "check that it is running, then run the command again";
  }
}

[[noreturn]] void Fail(MYSQL* mysql) {
  throw Error({.what = "MariaDB reported an error", .cause = mysql_error(mysql), .fix = FixFor(mysql_errno(mysql))});
}

class Rows : public LogRows {
 public:
  explicit Rows(MYSQL* mysql) : mysql_(mysql), result_(mysql_use_result(mysql)) {
    if (result_ == nullptr) Fail(mysql);
    cells_.resize(mysql_num_fields(result_));
  }

  // Freeing an unfinished answer would read all the rest of it, so the connection is given up instead.
  ~Rows() override {
    if (!ended_) shutdown(mysql_get_socket(mysql_), SHUT_RDWR);
    mysql_free_result(result_);
  }

  const Cells* Next() override {
    MYSQL_ROW row = ended_ ? nullptr : mysql_fetch_row(result_);
    ended_ = row == nullptr;
    if (ended_ && mysql_errno(mysql_) != 0) Fail(mysql_);
    if (ended_) return nullptr;
    const unsigned long* sizes = mysql_fetch_lengths(result_);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      cells_[i] = row[i] == nullptr ? std::nullopt : std::optional(std::string_view(row[i], sizes[i]));
    }
    return &cells_;
  }

 private:
  MYSQL* mysql_;
  MYSQL_RES* result_;
  Cells cells_;
  bool ended_ = false;
};

class MariaDb : public LogConnection {
 public:
  MariaDb(const Url& url, const LogAddress& address) {
    MYSQL* mysql = mysql_.get();
    const unsigned off = 0, tcp = MYSQL_PROTOCOL_TCP;
    const my_bool on = 1;
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &kConnectSeconds);
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &kReadSeconds);
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &off);
    mysql_options(mysql, MYSQL_OPT_PROTOCOL, &tcp);
    mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (!address.ca_file.empty()) {
      mysql_options(mysql, MYSQL_OPT_SSL_CA, address.ca_file.c_str());
      mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &on);
    }
    const std::string host = url.host.starts_with('[') ? url.host.substr(1, url.host.size() - 2) : url.host;
    const std::string& password = url.password.empty() ? address.password : url.password;
    if (mysql_real_connect(mysql, host.c_str(), url.user.c_str(), password.c_str(), url.path.c_str() + 1, url.port,
                           nullptr, 0) == nullptr)
      Fail(mysql);
    Send(
        "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE', "
        "autocommit = 1, wait_timeout = 86400, net_write_timeout = 600");
  }

  // Closing frees the locks too, but only a moment later, when the next command may already have found them taken.
  ~MariaDb() override {
    for (const std::string& release : releases_) mysql_real_query(mysql_.get(), release.data(), release.size());
  }

  [[nodiscard]] bool is_mariadb() const override { return true; }

  std::unique_ptr<LogRows> Select(const Sql& select) override {
    Send(select);
    return std::make_unique<Rows>(mysql_.get());
  }

  bool TryExecute(const Sql& statement) override {
    if (mysql_real_query(mysql_.get(), statement.text().data(), statement.text().size()) == 0) return true;
    if (mysql_errno(mysql_.get()) != ER_DUP_ENTRY) Fail(mysql_.get());
    return false;
  }

  Micros Now() override { return ParseLogTime(SelectText("SELECT UTC_TIMESTAMP(6)").value_or("")).value_or(0); }

  bool Lock(const std::string& name, std::chrono::seconds wait) override {
    const std::optional<std::string> taken = SelectText({"SELECT GET_LOCK({}, {})", {Literal(name), wait.count()}});
    if (!taken)
      throw Error(
          {.what = "MariaDB could not say whether the lock " + name + " is free", .fix = "run the command again"});
    if (*taken == "1") releases_.push_back(Sql("DO RELEASE_LOCK({})", {Literal(name)}).text());
    return *taken == "1";
  }

  bool HoldsLock(const std::string& name) override {
    return SelectText({"SELECT IS_USED_LOCK({}) = CONNECTION_ID()", {Literal(name)}}) == "1";
  }

 private:
  void Send(const Sql& sql) {
    if (mysql_real_query(mysql_.get(), sql.text().data(), sql.text().size()) != 0) Fail(mysql_.get());
  }

  std::unique_ptr<MYSQL, decltype(&mysql_close)> mysql_{mysql_init(nullptr), mysql_close};
  std::vector<std::string> releases_;
};

}  // namespace

std::unique_ptr<LogConnection> ConnectMariaDb(const LogAddress& address) {
  const std::optional<Url> url = ParseUrl(address.url, {"mysql", "mariadb"});
  // Ignoring one such as ssl-mode would connect in clear text.
  if (url && !url->query.empty())
    throw Error(
        {.what = "the MariaDB address has options after a ?", .fix = "leave them out; for TLS, set mariadb.ca_file"});
  if (url && url->path.size() > 1) return std::make_unique<MariaDb>(*url, address);
  throw Error(
      {.what = "the MariaDB address is not a URL with a database",
       .fix = "write it as mysql://user:password@host:3306/identity, with any of @ / # ? in the password %-encoded"});
}

}  // namespace weft
