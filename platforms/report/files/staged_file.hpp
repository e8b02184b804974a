#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

namespace lightloom::report {

/// An output that appears whole or not at all. It is written beside its place and renamed by `commit`; a pipe
/// or a device is written directly. Any failure is BadInput, from the very write that fails.
class StagedFile {
 public:
  /// `suffix` is for a library that writes the draft by its name, and insists on how that ends.
  explicit StagedFile(std::filesystem::path target, std::string_view suffix = "");
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  std::ostream& stream() { return stream_; }
  const std::filesystem::path& draft() const { return draft_; }

  /// Checks that all was written. Close every output of a command before committing any.
  void close();
  void commit();

 private:
  /// Fails while `errno` still has the cause.
  struct Buffer final : std::filebuf {
    explicit Buffer(const StagedFile& owner) : file(owner) {}
    int_type overflow(int_type letter) override;
    std::streamsize xsputn(const char* letters, std::streamsize count) override;
    const StagedFile& file;
  };

  void check_room_left();
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path place_;  ///< The target, with links followed.
  std::filesystem::path draft_;
  bool written_by_name_;
  Buffer buffer_{*this};
  std::ostream stream_{&buffer_};
};

/// Whether `path` is `folder` or lies inside it, by any path or link. Neither needs to exist.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Refuses an output that is also an input, or another output, by any path or link.
void refuse_clashes(std::span<const std::filesystem::path> outputs,
                    std::span<const std::filesystem::path> inputs);

}  // namespace lightloom::report
