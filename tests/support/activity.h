// Random changes to a World. It draws from so few names that references often meet, collide and miss.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "support/world.h"

namespace weft {

class Activity {
 public:
  // `tag` goes into every path, which keeps the worlds of one lake apart.
  Activity(World& world, std::uint64_t seed, std::string tag);

  // With `may_move`, it can also rename, transfer, delete, enable or disable a project or group.
  void Step(bool may_move);

 private:
  using Json = World::Json;
  using Texts = std::vector<std::string>;

  int Below(int limit) { return static_cast<int>(random_() % limit); }
  std::string Pick(const Texts& choices);
  Json Maybe(const std::string& value) { return Below(3) == 0 ? Json() : Json(value); }
  std::string Digit() { return std::to_string(1 + Below(2)); }
  std::string User() { return "@u" + Digit(); }
  std::string Project() { return Pick({"a~/api~", "a~/web~", "b~/api~", "a~/sub~/api~"}); }
  std::string Issue();
  std::string Request();
  std::string Item() { return Below(2) == 0 ? Issue() : Request(); }
  std::string Time() { return "2024-01-0" + std::to_string(1 + Below(5)) + " 00:00:00"; }
  std::string Path();
  std::string Sha() {
    return Pick({"abcdef1", "abcdef12", "abcdef13", "abcdef120", "abcdef1201", "abcdef1202", "12345678"});
  }
  std::string FullSha() {
    return Pick({"abcdef1201", "abcdef1202", "abcdef1300", "1234567890"}) + std::string(30, '0');
  }
  std::string IssueRef();
  std::string AnyRef();

  void Note();
  void SetItem();
  void LinkRow();
  void RemoveRow();
  void Move();

  World& world_;
  std::mt19937_64 random_;
  std::string tag_;
  std::map<Id, std::string> noteables_;
};

}  // namespace weft
