// Times a pipeline's reads of the lake, and counts their bytes.
#pragma once

#include "index/instruments.h"
#include "store/store.h"

namespace weft {

class MeteredStore : public ForwardingStore {
 public:
  MeteredStore(Store& inner, std::string entity) : ForwardingStore(inner), entity_(std::move(entity)) {}

  std::unique_ptr<ByteSource> Select(const Sql& select) override {
    auto read = std::make_unique<Read>(entity_);
    read->answer = ForwardingStore::Select(select);
    return read;
  }

 private:
  struct Read : ByteSource {
    explicit Read(const std::string& of) : entity(of) {}
    ~Read() override { kLakeBytes.Add({{"entity", entity}}, bytes); }

    bool Fill(Bytes& buffer) override {
      const std::size_t before = buffer.size();
      const bool more = answer->Fill(buffer);
      bytes += buffer.size() - before;
      return more;
    }

    const std::string& entity;
    Timer timer{kLakeQueryDuration};
    std::unique_ptr<ByteSource> answer;
    std::uint64_t bytes = 0;
  };

  std::string entity_;
};

}  // namespace weft
