// Supports for edges, and the gl_edge rows that they add up to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/places.h"
#include "ontology/ontology.h"

namespace weft {

// A code for a link type; 0 for none.
using LinkType = std::uint8_t;

class EdgeList {
 public:
  // Kept small: a first load holds millions.
  struct Support {
    Id source = 0;
    Id target = 0;
    std::uint32_t seconds = 0;  // 0 if unknown.
    std::uint8_t kind = 0;      // Ranks that sort as the names do.
    std::uint8_t type = 0;
    LinkType link = 0;
    bool dropped = false;
  };

  struct Position {
    PlaceIndex place = kNoPlace;
    std::uint32_t index = 0;
  };

  EdgeList(const Pipeline& pipeline, const Places& places);

  LinkType Code(std::string_view link_type);
  [[nodiscard]] const std::string& NameOf(LinkType link) const { return link_types_[link]; }
  [[nodiscard]] const EdgeType& TypeOf(const Support& support) const { return *types_[support.type]; }

  // `place` is the owner's.
  Position Add(const EdgeType& type, PlaceIndex place, Id source, Id target, LinkType link, Micros at);
  Support& operator[](Position position) { return by_place_[position.place][position.index]; }

  // One row an edge, in gl_edge's sort order, and none that joins a node to itself. Uses up the supports.
  // The places are cut into `parts` runs of about equal weight, which different threads can take.
  std::vector<BlockSource> Blocks(std::size_t parts);

 private:
  void Encode(PlaceIndex place, BlockWriter& rows);

  const Places& places_;
  std::vector<const EdgeType*> types_;
  std::vector<std::uint8_t> kind_of_type_;
  std::vector<std::string> kinds_, node_types_;
  std::vector<std::string> link_types_ = {""};
  std::vector<std::vector<Support>> by_place_;
  std::size_t size_ = 0;
};

}  // namespace weft
