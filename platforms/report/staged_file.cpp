#include "lightloom/platforms/report/staged_file.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include <unistd.h>

#include "lightloom/platforms/scenario/bad_input.hpp"

namespace lightloom::report {
namespace {

namespace fs = std::filesystem;

bool is_stream(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable) && !fs::is_regular_file(path, unreadable);
}

fs::path followed(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : real;
}

}  // namespace

StagedFile::StagedFile(fs::path target, std::string_view suffix)
    : target_(std::move(target)), place_(is_stream(target_) ? target_ : followed(target_)), draft_(place_) {
  if (!is_stream(target_))
    draft_.replace_filename(fmt::format(".{}.{}.draft{}", place_.filename().string(), getpid(), suffix));
  stream_.open(draft_, std::ios::binary);
  if (!stream_) fail();
}

StagedFile::~StagedFile() {
  std::error_code already_renamed;
  if (draft_ != place_) fs::remove(draft_, already_renamed);
}

void StagedFile::close() {
  if (stream_.is_open()) stream_.close();
  if (!stream_) fail();
}

void StagedFile::commit() {
  close();
  if (draft_ != place_ && std::rename(draft_.c_str(), place_.c_str()) != 0) fail();
}

void StagedFile::fail() const {
  scenario::refuse("cannot write {}: {}", target_.string(), std::strerror(errno));
}

void refuse_clashes(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const fs::path& output = outputs[index];
    if (is_stream(output)) continue;
    for (const fs::path& input : inputs) {
      if (followed(input) == followed(output))
        scenario::refuse("{} is an input, and cannot also be an output", output.string());
    }
    for (const fs::path& earlier : outputs.first(index)) {
      if (followed(earlier) == followed(output))
        scenario::refuse("{} is named for two outputs", output.string());
    }
  }
}

}  // namespace lightloom::report
