#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

namespace lightloom::report {

/// An output that appears whole or not at all. It is written beside its place and renamed by `commit`; a pipe
/// or a device is written directly. Any failure is std::invalid_argument.
class StagedFile {
 public:
  /// `suffix` ends the draft's name, for a library that insists on one.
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
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path place_;  ///< The target, with links followed.
  std::filesystem::path draft_;
  std::ofstream stream_;
};

/// Refuses an output that is also an input, or another output.
void refuse_clashes(std::span<const std::filesystem::path> outputs,
                    std::span<const std::filesystem::path> inputs);

}  // namespace lightloom::report
