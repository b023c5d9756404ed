#include "persons/tenants.h"

#include "base/error.h"
#include "base/text.h"

namespace weft {
namespace {

constexpr const char* kAdminRole = "X'a4d11000000040008000000000000001'";

std::optional<Uuid> UuidSetting(const char* key, const std::string& value) {
  if (Trim(value).empty()) return std::nullopt;
  if (const std::optional<Uuid> uuid = Uuid::Parse(Trim(value))) return uuid;
  throw Error({.what = std::string("the setting persons.") + key + " is not a UUID",
               .fix = "write it as 0190a000-0000-7000-8000-000000000001"});
}

Sql RolesOf(const Uuid& tenant, const Uuid& person) {
  return {"SELECT 1 FROM person_roles WHERE insight_tenant_id = {} AND person_id = {} AND role_id = {}",
          {LogConnection::Literal(tenant), LogConnection::Literal(person), kAdminRole}};
}

void GrantAdmin(LogConnection& log, const Uuid& tenant, const Uuid& person, std::string_view reason) {
  log.Execute(
      {"INSERT INTO person_roles (person_role_id, insight_tenant_id, person_id, role_id, author_person_id, reason, "
       "valid_from, created_at) VALUES ({0}, {1}, {2}, {3}, {4}, {5}, {6}, {6})",
       {LogConnection::Literal(Uuid::New()), LogConnection::Literal(tenant), LogConnection::Literal(person), kAdminRole,
        LogConnection::Literal(Uuid()), log.Literal(reason), LogConnection::TimeLiteral(log.Now())}});
}

}  // namespace

std::optional<Uuid> OwnLogId(LogConnection& log) {
  const auto id = log.HasTable("weft_log") ? log.SelectText("SELECT log_id FROM weft_log") : std::nullopt;
  return id ? std::optional(Uuid::FromBytes(*id)) : std::nullopt;
}

std::vector<Uuid> PossibleTenants(LogConnection& log, const PersonsOptions& options) {
  if (const auto configured = UuidSetting("tenant_default_id", options.tenant_default_id)) return {*configured};
  std::vector<Uuid> tenants;
  // DISTINCT would read a whole index, and these read its two ends.
  log.ForEach("SELECT MIN(insight_tenant_id) FROM persons UNION SELECT MAX(insight_tenant_id) FROM persons",
              [&](const Cells& cells) {
                if (cells[0]) tenants.push_back(Uuid::FromBytes(cells[0].value_or("")));
              });
  return tenants;
}

Uuid ChooseTenant(LogConnection& log, const PersonsOptions& options, bool may_start) {
  const std::vector<Uuid> tenants = PossibleTenants(log, options);
  if (tenants.size() == 1) return tenants.front();
  if (const auto own = tenants.empty() && may_start ? OwnLogId(log) : std::nullopt) return *own;
  throw Error({.what = "cannot tell which tenant this is for",
               .cause = tenants.empty() ? "the persons log is empty" : "the persons log has several",
               .fix = tenants.empty() && !may_start ? "run `weft persons seed`, or set persons.tenant_default_id"
                                                    : "set persons.tenant_default_id"});
}

bool IsAdmin(LogConnection& log, const Uuid& tenant, const Uuid& person) {
  return log.SelectText({"{} AND valid_to IS NULL", {RolesOf(tenant, person)}}).has_value();
}

void BootstrapAdmin(LogConnection& log, const PersonsOptions& options) {
  const auto tenant = UuidSetting("tenant_default_id", options.tenant_default_id);
  const auto admin = UuidSetting("bootstrap_admin_person_id", options.bootstrap_admin_person_id);
  log.TryExecute({"INSERT INTO roles (role_id, name) VALUES ({}, 'admin')", {kAdminRole}});
  if (tenant && admin && !log.SelectText(RolesOf(*tenant, *admin))) GrantAdmin(log, *tenant, *admin, "bootstrap");
}

}  // namespace weft
