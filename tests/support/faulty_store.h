// A store whose calls fail on cue.
#pragma once

#include <atomic>

#include "base/error.h"
#include "store/store.h"

namespace weft {

class FaultyStore : public ForwardingStore {
 public:
  struct Fault {
    int call = 0;               // The first to fail, counting from 0.
    int count = 1;              // How many fail.
    bool after_effect = false;  // The call is carried out, and only its answer is lost.
    bool may_pass = true;
    std::string only_with;  // Counts only the statements that hold this text.
  };

  FaultyStore(Store& inner, Fault fault) : ForwardingStore(inner), fault_(std::move(fault)) {}

  [[nodiscard]] int calls() const { return calls_; }

  std::unique_ptr<ByteSource> Select(const Sql& select) override {
    return Call(select.text(), [&] { return ForwardingStore::Select(select); });
  }

 protected:
  std::uint64_t Run(const Sql& statement) override {
    return Call(statement.text(), [&] { return ForwardingStore::Run(statement); });
  }
  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override {
    return Call(insert, [&] { return ForwardingStore::Write(insert, first, rest); });
  }

 private:
  template <class Action>
  std::invoke_result_t<Action> Call(const std::string& text, Action action) {
    if (text.find(fault_.only_with) == std::string::npos) return action();
    const int call = calls_++;
    if (call < fault_.call || call - fault_.call >= fault_.count) return action();
    if (fault_.after_effect && call == fault_.call) action();
    throw Error({.what = "an injected fault", .may_pass = fault_.may_pass});
  }

  Fault fault_;
  std::atomic<int> calls_ = 0;
};

}  // namespace weft
