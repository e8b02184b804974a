#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <systemc>
#include <utility>

namespace lightloom::core {

/// An array of SystemC modules named stem_0, stem_1 and so on. Destroying n modules takes O(n) time rather
/// than SystemC's usual O(n^2), provided that the owner fills its arrays one at a time, in declaration order.
template <class Module>
class ModuleArray {
 public:
  explicit ModuleArray(std::string stem)
      : stem_(std::move(stem)), placeholder_(std::in_place, (stem_ + "_array").c_str()) {}
  ModuleArray(const ModuleArray&) = delete;
  ModuleArray& operator=(const ModuleArray&) = delete;
  // SystemC unregisters an object by linear search, and overwrites its entry with the last entry. It searches
  // for ports from the back, so modules must be destroyed newest first. It searches for modules from the
  // front, which would make that order quadratic. The placeholder was registered before the elements, so
  // destroying it first moves the newest module into an entry near the front. Each later removal finds its
  // module in that entry and moves the next one there.
  ~ModuleArray() {
    placeholder_.reset();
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
  struct Placeholder : sc_core::sc_module {
    explicit Placeholder(const sc_core::sc_module_name& name) : sc_module(name) {}
  };

  std::string stem_;
  std::optional<Placeholder> placeholder_;
  std::deque<Module> modules_;
};

}  // namespace lightloom::core
