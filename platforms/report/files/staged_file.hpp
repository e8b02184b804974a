#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

#include "lightloom/models/support/deprecated.hpp"

namespace lightloom::report {

/// An output file that appears atomically. The data goes to a temporary file in the same folder, which
/// `commit` renames; a pipe or a device is written directly. A write that fails throws BadInput at once.
class StagedFile {
 public:
  /// `suffix` ends the temporary file's name, for a library that opens the file itself and requires an
  /// extension.
  explicit StagedFile(std::filesystem::path target, std::string_view suffix = "");
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  std::ostream& stream() { return stream_; }
  const std::filesystem::path& temporary_path() const { return temporary_; }
  LIGHTLOOM_RENAMED_TO(temporary_path) decltype(auto) draft() const { return temporary_path(); }

  /// Checks that all data was written. Close every output of a command before committing any.
  void close();
  void commit();

 private:
  /// Reports a failed write immediately, while `errno` still holds the cause.
  struct Buffer final : std::filebuf {
    explicit Buffer(const StagedFile& owner) : file(owner) {}
    int_type overflow(int_type character) override;
    std::streamsize xsputn(const char* characters, std::streamsize count) override;
    const StagedFile& file;
  };

  void check_free_space();
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path resolved_;  ///< The target, with symbolic links resolved.
  std::filesystem::path temporary_;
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
