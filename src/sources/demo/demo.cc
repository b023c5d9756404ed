#include "sources/demo/demo.h"

#include <array>
#include <random>

#include "base/error.h"
#include "sources/demo/organisation.h"
#include "sources/publish.h"
#include "store/lease.h"

namespace weft {
namespace {

using Handle = Organisation::Handle;

constexpr Micros kStart = 1'767'603'600 * kSecond;  // A Monday morning.

// In the order that Staff adds them.
enum User : std::uint8_t { kProduct, kSupport, kTester, kApiDev, kWebDev, kPaymentsDev, kLead, kMergeBot };
enum Project : std::uint8_t { kApi, kWeb, kPayments, kHelpdesk };

struct Chore {
  Project project;
  const char* problem;
  const char* fix;
  const char* commit;
};

constexpr auto kChores = std::to_array<Chore>({
    {kApi, "Search ignores accents in product names", "Fold accents when indexing products", "Normalise names to NFKD"},
    {kWeb, "Cart badge is stale after sign-in", "Reload the cart after sign-in", "Refetch the cart on session change"},
    {kPayments, "Refunds round down by a cent", "Keep refund amounts in minor units", "Store amounts as integers"},
    {kApi, "Order list is slow for large accounts", "Page orders by key", "Add an index on account and date"},
    {kWeb, "Address form loses input on error", "Keep form state across a failed submit", "Lift address state up"},
    {kApi, "Stock can go negative during a sale", "Reserve stock in one statement", "Guard the decrement"},
    {kPayments, "Webhook signatures fail after key rotation", "Accept both keys while rotating", "Try each active key"},
    {kWeb, "Product images shift the page as they load", "Reserve space for images", "Set width and height"},
    {kApi, "Coupon codes are case-sensitive", "Compare coupon codes in lower case", "Lower-case codes on entry"},
    {kWeb, "Checkout cannot be finished by keyboard", "Fix focus order at checkout", "Trap focus in the dialog"},
    {kPayments, "Settlement report skips the last day", "Include the end date in settlements", "Use a half-open range"},
    {kApi, "Order e-mails are sent twice", "Send each order e-mail once", "Record sent messages"},
});

void Staff(Organisation& org) {
  for (const auto& [username, name] :
       {std::pair("product", "Product manager"), std::pair("support", "Support agent"),
        std::pair("tester", "Test engineer"), std::pair("api-dev", "API developer"),
        std::pair("web-dev", "Web developer"), std::pair("payments-dev", "Payments developer"),
        std::pair("lead", "Tech lead")}) {
    org.AddUser({.username = username, .name = name, .email = std::string(username) + "@example.com"});
  }
  org.AddUser({.username = "merge-bot", .name = "Merge bot", .user_type = "project_bot"});
  org.AddProject("acme/shop/api", "Catalogue, carts and orders", kLead);
  org.AddProject("acme/shop/web", "The storefront", kLead);
  org.AddProject("acme/platform/payments", "Charges and refunds", kPaymentsDev);
  org.AddProject("acme-support/helpdesk", "Reports from customers", kSupport);
}

// Everyday work, some of it unfinished.
void DoChores(Organisation& org) {
  std::minstd_rand random(1);
  const auto hours = [&](unsigned most) { org.Wait(static_cast<Micros>(1 + random() % most) * kHour); };
  std::optional<Handle> previous;
  for (const Chore& chore : kChores) {
    const Handle developer = kApiDev + static_cast<Handle>(chore.project);
    const Handle issue = org.OpenIssue(chore.project, random() % 2 == 0 ? kProduct : kTester, chore.problem, developer);
    org.AddLabel(issue, "bug");
    org.Plan(issue, "Spring sale");
    hours(30);
    if (previous && random() % 3 == 0) org.Comment(issue, kTester, "Found while checking {}.", previous);
    previous = issue;
    if (random() % 6 == 0) continue;
    const Handle request = org.OpenMergeRequest(chore.project, developer, chore.fix, issue, kLead);
    org.Push(request, {chore.commit});
    hours(20);
    if (random() % 2 == 0) {
      org.Comment(request, kLead, "Please add a test for this.");
      hours(6);
      org.Push(request, {"Add a regression test"});
    }
    if (random() % 5 == 0) continue;
    org.Approve(request, kLead);
    hours(3);
    org.Merge(request, random() % 2 == 0 ? kMergeBot : kLead);
    hours(8);
    if (random() % 3 != 0) org.Deploy(chore.project, kLead);
  }
}

// A weakness in a package that one project publishes and another uses.
void UpgradeClient(Organisation& org) {
  org.Publish(kPayments, "acme-payments-client", "1.4.0");
  org.Wait(kDay);
  const Handle goal = org.OpenIssue(kWeb, kLead, "Keep card numbers out of logs", kLead);
  const Handle task = org.OpenIssue(kWeb, kLead, "Upgrade the payments client", kWebDev);
  org.AddChild(goal, task, kLead);
  const Handle upgrade = org.OpenMergeRequest(kWeb, kWebDev, "Use version 1.4.1 of the client", task, kLead);
  org.FindVulnerability(kWeb, "Card numbers are written to the debug log", "acme-payments-client", "1.4.0", upgrade);
  org.Publish(kPayments, "acme-payments-client", "1.4.1");
  org.Push(upgrade, {"Bump acme-payments-client"});
  org.Wait(2 * kHour);
}

// One fault that crosses every project, and takes two tries to fix.
Demo ChaseDoubleCharge(Organisation& org) {
  const Handle complaint = org.OpenIssue(kHelpdesk, kSupport, "Customer was charged twice for one order", std::nullopt);
  const Handle fault = org.OpenIssue(kApi, kSupport, "Retrying checkout charges the card twice", kApiDev);
  org.Comment(complaint, kSupport, "Escalated as {}.", fault);
  org.Wait(3 * kHour);
  const Handle twin = org.OpenIssue(kWeb, kTester, "Double click on Pay makes two orders", std::nullopt);
  org.CloseAsDuplicate(twin, fault, kLead);
  const Handle patch = org.OpenMergeRequest(kWeb, kWebDev, "Disable Pay while a charge is pending", fault, kLead);
  org.Push(patch, {"Disable the button on submit"});
  org.Approve(patch, kLead);
  org.Merge(patch, kLead);
  org.Wait(kHour);
  org.Deploy(kWeb, kLead);
  org.Wait(2 * kDay);
  org.Reopen(fault, kTester);
  org.Comment(fault, kTester, "Still happens when the request times out and the app retries.");
  const Handle keys = org.OpenIssue(kPayments, kApiDev, "Accept an idempotency key on charges", kPaymentsDev);
  org.Link(keys, fault, kApiDev, true);
  org.MentionFromOutside(fault, kLead, "acme/ops/incidents#14");
  org.Wait(kDay);
  const Handle support = org.OpenMergeRequest(kPayments, kPaymentsDev, "Deduplicate charges by key", keys, kApiDev);
  org.Push(support, {"Add the idempotency_keys table", "Return the first result for a repeated key"});
  org.Approve(support, kApiDev);
  org.Merge(support, kPaymentsDev);
  org.Trigger(kPayments, kApi, kPaymentsDev);
  org.Wait(5 * kHour);
  org.Deploy(kPayments, kPaymentsDev);
  const Handle cure = org.OpenMergeRequest(kApi, kApiDev, "Send an idempotency key with each charge", fault, kLead);
  org.Push(cure, {"Derive the key from the order", "Test a retry after a timeout"});
  org.Comment(cure, kApiDev, "Needs {} deployed first.", support);
  org.Wait(kDay);
  org.Approve(cure, kLead);
  org.Merge(cure, kMergeBot);
  org.Wait(2 * kHour);
  org.Deploy(kApi, kLead);
  return {.issue = org.FullReference(fault), .merge_request = org.FullReference(cure)};
}

}  // namespace

Demo LoadDemo(const Database& lake, const Database& graph) {
  const Lease lease(lake);
  Registry registry(lake);
  if (!registry.empty()) {
    throw Error({.what = "the store holds real projects, and the demo would mix with them",
                 .fix = "give the demo a store of its own, as with --data /tmp/weft-demo",
                 .kind = ErrorKind::kRefused});
  }
  registry.RequireOwnGraph(graph);
  // Another version's demo gives the same ids to other rows.
  if (registry.holds_demo()) EmptyLakeAndGraph(lake, graph);
  Organisation org(lake, kStart);
  Staff(org);
  DoChores(org);
  Demo demo = ChaseDoubleCharge(org);
  UpgradeClient(org);
  std::vector<ProjectLoad> projects = org.Finish();
  demo.projects = projects.size();
  registry.AdmitUrl(std::string(kDemoInstance), false);
  for (const ProjectLoad& project : projects) registry.Admit(project, false);
  Publish(lake, registry, projects);
  return demo;
}

}  // namespace weft
