#include "cli/signals.h"

#include <semaphore.h>

#include <csignal>
#include <thread>

namespace weft {

std::stop_token StopOnSignal() {
  // A handler may do next to nothing, so it wakes a thread.
  static sem_t signalled;
  sem_init(&signalled, 0, 0);
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { sem_post(&signalled); };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGTERM, SIGINT}) sigaction(signal, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  const std::stop_source source;
  std::thread([source] {
    while (sem_wait(&signalled) != 0) continue;
    source.request_stop();
  }).detach();
  return source.get_token();
}

}  // namespace weft
