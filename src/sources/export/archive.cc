#include "sources/export/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <future>
#include <memory>
#include <vector>

#include "base/error.h"
#include "sources/export/gunzip.h"

namespace weft {
namespace {

namespace fs = std::filesystem;
using Visitor = std::function<void(const std::string&, const ChunkSource&)>;

constexpr unsigned kChunkSize = 1U << 20, kHeaderSize = 512;
// Real exports shrink about twentyfold.
constexpr std::int64_t kMostShrinking = 200, kAlwaysUnpacked = std::int64_t{1} << 30;

[[noreturn]] void CannotOpen(const std::string& path, const std::string& cause) {
  throw Error(
      {.what = "cannot open " + path, .cause = cause, .fix = "give the export's .tar.gz file, or its unpacked folder"});
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File Open(const std::string& path) {
  File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) CannotOpen(path, std::strerror(errno));
  return file;
}

class Archive {
 public:
  explicit Archive(const std::string& path) : path_(path) {
    archive_read_support_filter_bzip2(archive_.get());
    archive_read_support_filter_xz(archive_.get());
    archive_read_support_filter_zstd(archive_.get());
    archive_read_support_format_tar(archive_.get());
    archive_read_support_format_zip_streamable(archive_.get());
    if (archive_read_open(archive_.get(), this, nullptr, Supply, nullptr) == ARCHIVE_OK) return;
    if (!GzipProblem().empty()) Damaged();
    throw Error({.what = path + " is not a GitLab project export",
                 .cause = "it is neither a tar or zip archive nor a folder",
                 .fix = "give the .tar.gz file from Settings > General > Advanced > Export project"});
  }

  void Visit(const Visitor& visit) {
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(archive_.get(), &entry)) != ARCHIVE_EOF;) {
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) Damaged();
      const char* name = archive_entry_pathname(entry);
      member_ = name == nullptr ? "" : name;
      ended_ = false;
      Count(kHeaderSize);
      if (name != nullptr && archive_entry_filetype(entry) == AE_IFREG) visit(member_, [this] { return NextChunk(); });
      // Skipping a file costs as much as reading it.
      while (!NextChunk().empty()) continue;
    }
    // A tar ends with blocks of zeros. One cut between two files has none, and libarchive accepts that.
    const bool is_tar = (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    if (is_tar && archive_filter_bytes(archive_.get(), 0) == archive_read_header_position(archive_.get())) Damaged();
    while (Inflate() > 0) Count(kChunkSize);
    if (!GzipProblem().empty()) Damaged();
  }

 private:
  static la_ssize_t Supply(archive* /*reader*/, void* self, const void** data) {
    auto& archive = *static_cast<Archive*>(self);
    try {
      const auto size = static_cast<la_ssize_t>(archive.Inflate());
      *data = archive.buffer_.data();
      return size;
    } catch (const Error&) {
      archive.failed_read_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  // Fills `buffer_`. Another thread then inflates the next chunk, while this one is parsed.
  std::size_t Inflate() {
    const auto read = [this] { return gunzip_.Read(ahead_); };
    const std::size_t size = reading_.valid() ? reading_.get() : read();
    packed_ = gunzip_.packed_bytes();
    std::swap(buffer_, ahead_);
    if (size > 0) reading_ = std::async(std::launch::async, read);
    return size;
  }

  std::string_view NextChunk() {
    const void* data = nullptr;
    std::size_t size = 0;
    for (la_int64_t offset = 0; size == 0 && !ended_;) {
      const int status = archive_read_data_block(archive_.get(), &data, &size, &offset);
      ended_ = status == ARCHIVE_EOF;
      if (ended_) return {};
      if (status != ARCHIVE_OK) Damaged();
    }
    Count(size);
    return {static_cast<const char*>(data), size};
  }

  void Count(std::size_t bytes) {
    unpacked_ += static_cast<std::int64_t>(bytes);
    if (unpacked_ <= std::max(kAlwaysUnpacked, kMostShrinking * packed_)) return;
    throw Error({.what = "cannot read " + path_,
                 .cause = "it unpacks to over 1 GiB and over 200 times its size, as no export does",
                 .fix = "if you trust it, unpack it yourself, and give the folder"});
  }

  std::string GzipProblem() {
    if (failed_read_) std::rethrow_exception(failed_read_);
    if (reading_.valid()) reading_.wait();
    return gunzip_.problem();
  }

  [[noreturn]] void Damaged() {
    std::string detail = GzipProblem();
    if (const char* message = archive_error_string(archive_.get()); detail.empty())
      detail = message ? message : "no end mark";
    throw Error({.what = "cannot read " + path_ + (member_.empty() ? "" : ", in or after " + member_),
                 .cause = "the archive is truncated or damaged (" + detail + ")",
                 .fix = "download the export again"});
  }

  std::string path_;
  std::string member_;
  bool ended_ = false;  // That member has.
  std::int64_t packed_ = 0, unpacked_ = 0;
  File file_ = Open(path_);
  Gunzip gunzip_{ReadChunks(fileno(file_.get()), path_)};
  std::exception_ptr failed_read_;  // It must not pass through libarchive.
  std::string buffer_ = std::string(kChunkSize, '\0'), ahead_ = buffer_;
  std::future<std::size_t> reading_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
};

void VisitFolder(const std::string& folder, const Visitor& visit) {
  std::vector<fs::path> files;
  try {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    CannotOpen(error.path1().empty() ? folder : error.path1().string(), error.code().message());
  }
  std::ranges::sort(files);
  for (const fs::path& path : files) {
    File file(nullptr, std::fclose);
    ChunkSource chunks;
    visit(path.lexically_relative(folder), [&] {
      if (!file) {
        file = Open(path);
        chunks = ReadChunks(fileno(file.get()), path);
      }
      return chunks();
    });
  }
}

}  // namespace

void ForEachFile(const std::string& path, const Visitor& visit) {
  std::error_code unreadable;
  if (fs::is_directory(path, unreadable)) return VisitFolder(path, visit);
  Archive(path).Visit(visit);
}

}  // namespace weft
