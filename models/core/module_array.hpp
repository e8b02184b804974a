#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <systemc>
#include <utility>

namespace lightloom::core {

/// Modules named stem_0, stem_1 and so on, which are destroyed in linear time if a module fills its arrays
/// one after another, in the order that it declares them.
template <class Module>
class ModuleArray {
 public:
  explicit ModuleArray(std::string stem)
      : stem_(std::move(stem)), marker_(std::in_place, (stem_ + "_array").c_str()) {}
  ModuleArray(const ModuleArray&) = delete;
  ModuleArray& operator=(const ModuleArray&) = delete;
  // SystemC looks for a dying port from the back of its list, but for a dying module from the front, and
  // fills the gap with the last. The marker's gap, near the front, then holds each module as its turn comes.
  ~ModuleArray() {
    marker_.reset();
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
  struct Marker : sc_core::sc_module {
    explicit Marker(const sc_core::sc_module_name& name) : sc_module(name) {}
  };

  std::string stem_;
  std::optional<Marker> marker_;
  std::deque<Module> modules_;
};

}  // namespace lightloom::core
