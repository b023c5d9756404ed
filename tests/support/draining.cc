#include "support/draining.h"

#include <stdexcept>

#include "base/parallel.h"
#include "dispatch/handler.h"

namespace weft {

std::vector<std::string> RunCycle(const Database& lake, const Database& graph, IndexOptions options,
                                  const Periods& periods) {
  options.role = Role::kWorker;
  const std::unique_ptr<Queue> unused = OpenLocalQueue();
  const Service service{lake, graph, *unused, options};
  std::vector<std::string> subjects;
  std::vector<std::function<void()>> requests;
  for (const Message& message : MessagesFor(FindBacklog(lake, graph, options, periods), 0)) {
    subjects.push_back(message.subject);
    requests.emplace_back([&service, message] { Handle(service, ReadRequest(message), {}); });
  }
  RunTogether(requests, 3);
  return subjects;
}

std::vector<std::string> Drain(const Database& lake, const Database& graph, const IndexOptions& options) {
  std::vector<std::string> all;
  for (int cycle = 0; cycle < 100; ++cycle) {
    const std::vector<std::string> subjects = RunCycle(lake, graph, options);
    if (subjects.empty()) return all;
    all.insert(all.end(), subjects.begin(), subjects.end());
  }
  throw std::runtime_error("the dispatcher never stops asking for " + all.back());
}

}  // namespace weft
