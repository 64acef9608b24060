// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a module uses that a target lacks, and what emulating it costs. A host
// describes each source operation, legalizes, and counts what is left of each.

#ifndef SPVFIT_CORE_REPORT_H
#define SPVFIT_CORE_REPORT_H

#include "spvfit/Core/Target.h"

#include <set>
#include <vector>

namespace spvfit {

struct Operation;

/// A number of instructions, and how many of them are atomic.
struct Cost {
  uint64_t instructions = 0;
  uint64_t atomics = 0;

  Cost &operator+=(const Cost &other);
};

/// One operation of the source or, in a finished report, all that are alike on one line.
struct ReportEntry {
  /// Each of these notes one thing that the operation does. A scalar has no lanes.
  void usesValue(const Target &target, Scalar element, unsigned lanes);
  /// For a value of a type that the source can only move and convert, as SPIR-V can bf16.
  void holdsValue(const Target &target, Scalar element, unsigned lanes);
  void usesMemory(const Target &target, StorageClass storage, unsigned cellBits);
  void usesAtomic(const Target &target, unsigned bits, StorageClass storage = StorageClass::Buffer);
  void usesSubgroup(const Target &target, Scalar element);
  void usesOperation(const Target &target, const Operation &operation);
  void computesWith(const Target &target, const Operation &operation);

  bool lacksType() const { return !needs.empty() || hasForeignType; }
  /// Whether a plain access became atomics.
  bool addsAtomics() const { return !isAtomic && cost.atomics != 0; }

  Location location;
  std::string function;
  std::string name;
  /// The types that the target lacks; if there are none, the first that it uses.
  std::vector<std::string> types = {};
  /// With these the target would have its types...
  std::set<Capability> needs = {};
  /// ...except one that no capability gives, such as i33 or <12 x float>.
  bool hasForeignType = false;
  /// The API has the type, but not this instruction on it.
  bool lacksInstruction = false;
  bool isDivision = false;
  bool isAtomic = false;
  unsigned count = 1;
  Cost cost = {};
  bool namesLackingTypes = false;
  /// It computes with f64 in software.
  bool isSoftwareFloat = false;
};

struct Report {
  /// Drops what the target has, sums what is alike, and puts the dearest first.
  void finish();
  /// Whether the target has every type that the module uses or declares, and its instructions.
  bool fits() const {
    return capabilities.empty() && !hasForeignTypes && !hasForbiddenInstructions && misfits.empty();
  }
  Cost total() const;

  Target target;
  std::vector<ReportEntry> entries = {};
  /// Those that the module needs or declares, and that the target lacks.
  std::set<Capability> capabilities = {};
  bool hasForeignTypes = false;
  /// False if legalization refused the module, which leaves every cost at zero.
  bool isCounted = false;
  /// A SPIR-V input has instructions that Vulkan does not allow at their width.
  bool hasForbiddenInstructions = false;
  /// Of the large constant tables that each invocation has a copy of.
  uint64_t privateTableBytes = 0;
  /// What else of a SPIR-V input had to change for WebGPU.
  std::vector<Diagnostic> misfits = {};
};

} // namespace spvfit

#endif // SPVFIT_CORE_REPORT_H
