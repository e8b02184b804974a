#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lightloom/models/adapters/interconnect.hpp"
#include "lightloom/models/adapters/peripheral.hpp"

// Lightloom inside someone else's sc_main. This header is C++17, and needs only SystemC.
// docs/integration.md is the guide.

namespace lightloom::scenario {
struct Result;
}

namespace lightloom::embed {

/// As on the command line of `lightloom run`: at most one TOML file, and key=value settings that override it.
using Arguments = std::vector<std::string>;

/// What the fabric had done when it was asked.
class Report {
 public:
  explicit Report(const scenario::Result& result);

  bool passed() const;
  const std::vector<std::string>& failures() const;
  /// A field by its dotted name, such as "latency_ns.mean". Empty unless it is there and is a number.
  std::optional<double> number(const std::string& field) const;
  /// What `lightloom run --json` prints.
  std::string json() const;

 private:
  std::shared_ptr<const scenario::Result> result_;
};

/// A fabric alone, for one Interconnect or for a Peripheral at each node that is used. It must outlive them.
/// Bad input is BadInput.
class Network {
 public:
  Network(const char* name, const Arguments& arguments);
  ~Network();

  std::uint32_t nodes() const;
  /// Each can be taken once.
  const adapters::Medium& medium();
  const adapters::Site& site(std::uint32_t node);

  Report report();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// A whole scenario: the fabric, and nodes that run its workload, except for `own_nodes`, where the platform
/// puts a Peripheral and a processor of its own. Bad input is BadInput.
class Machine {
 public:
  struct Memory {
    unsigned char* data;
    std::size_t size;
  };

  Machine(const char* name, const Arguments& arguments, const std::set<std::uint32_t>& own_nodes = {});
  ~Machine();

  std::uint32_t nodes() const;
  /// For one of the own nodes. It can be taken once.
  const adapters::Site& site(std::uint32_t node);
  /// The node's job and data, as the workload laid them out. The report verifies what it finds here.
  Memory memory(std::uint32_t node);
  /// Says that an own node's firmware has done its part. The run ends when every node has.
  void finish(std::uint32_t node);

  /// Also writes `workload.output`, if the scenario has one and the run passed.
  Report report();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace lightloom::embed
