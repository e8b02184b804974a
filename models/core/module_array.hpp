#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <utility>

namespace lightloom::core {

/// Modules named stem_0, stem_1 and so on. They are destroyed last first: SystemC looks for each in its
/// lists from the back, so any other order takes quadratic time.
template <class Module>
class ModuleArray {
 public:
  explicit ModuleArray(std::string stem) : stem_(std::move(stem)) {}
  ModuleArray(const ModuleArray&) = delete;
  ModuleArray& operator=(const ModuleArray&) = delete;
  ~ModuleArray() {
    while (!modules_.empty()) modules_.pop_back();
  }

  template <class... Arguments>
  Module& add(Arguments&&... arguments) {
    return modules_.emplace_back((stem_ + "_" + std::to_string(modules_.size())).c_str(),
                                 std::forward<Arguments>(arguments)...);
  }

  std::size_t size() const { return modules_.size(); }
  Module& operator[](std::size_t index) { return modules_[index]; }
  const Module& operator[](std::size_t index) const { return modules_[index]; }

 private:
  std::string stem_;
  std::deque<Module> modules_;
};

}  // namespace lightloom::core
