// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Report.h"

#include "spvfit/Core/Operation.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

namespace spvfit {
namespace {

/// The capability that makes `holds` true of the target. Each is listed before
/// those that imply it, so the first is the least.
template <typename Predicate>
std::optional<Capability> capabilityThatGives(const Target &target, Predicate holds) {
  for (Capability capability : allCapabilities())
    if (holds(Target(target).enable(capability)))
      return capability;
  return std::nullopt;
}

template <typename Predicate>
void noteValue(ReportEntry &entry, const Target &target, Scalar element, unsigned lanes,
               Predicate hasElement) {
  const bool hasLanes = lanes == 0 || target.hasVector(lanes);
  const bool isLacking = !hasLanes || !hasElement(target);
  entry.hasForeignType |= !hasLanes;
  if (!hasElement(target)) {
    if (const auto capability = capabilityThatGives(target, hasElement))
      entry.needs.insert(*capability);
    else
      entry.hasForeignType = true;
  }

  const std::string type =
      lanes == 0 ? element.name() : "<" + std::to_string(lanes) + " x " + element.name() + ">";
  if (isLacking && !std::exchange(entry.namesLackingTypes, true))
    entry.types.clear();
  if (isLacking ? std::ranges::count(entry.types, type) == 0 : entry.types.empty())
    entry.types.push_back(type);
}

using Key = std::tuple<std::string, unsigned, std::string, std::string, std::vector<std::string>,
                       std::set<Capability>>;

/// Without a line, the function is the nearest thing to a place.
Key keyOf(const ReportEntry &entry) {
  const auto &[file, line, column] = entry.location;
  return {file, line, line == 0 ? entry.function : "", entry.name, entry.types, entry.needs};
}

} // namespace

Cost &Cost::operator+=(const Cost &other) {
  instructions += other.instructions;
  atomics += other.atomics;
  return *this;
}

void ReportEntry::usesValue(const Target &target, Scalar element, unsigned lanes) {
  noteValue(*this, target, element, lanes, [&](const Target &t) { return t.hasScalar(element); });
}

void ReportEntry::holdsValue(const Target &target, Scalar element, unsigned lanes) {
  noteValue(*this, target, element, lanes, [&](const Target &t) { return t.holdsScalar(element); });
}

void ReportEntry::usesMemory(const Target &target, StorageClass storage, unsigned cellBits) {
  if (cellBits >= 32 || target.hasStorage(storage, cellBits))
    return;
  if (const auto capability = capabilityThatGives(
          target, [&](const Target &t) { return t.hasStorage(storage, cellBits); }))
    needs.insert(*capability);
}

void ReportEntry::usesAtomic(const Target &target, unsigned bits, StorageClass storage) {
  isAtomic = true;
  if (target.hasAtomic(storage, bits))
    return;
  if (const auto capability =
          capabilityThatGives(target, [&](const Target &t) { return t.hasAtomic(storage, bits); }))
    needs.insert(*capability);
  else
    lacksInstruction = true;
}

void ReportEntry::usesSubgroup(const Target &target, Scalar element) {
  if (target.hasScalar(element) && !target.hasSubgroupOperations(element))
    needs.insert(Capability::SubgroupExtendedTypes);
}

void ReportEntry::usesOperation(const Target &target, const Operation &operation) {
  isDivision = spvfit::isDivision(operation.op);
  Target richest = target;
  for (Capability capability : allCapabilities())
    richest.enable(capability);
  lacksInstruction = !isNative(richest, operation);
  computesWith(target, operation);
}

void ReportEntry::computesWith(const Target &target, const Operation &operation) {
  constexpr std::array movesBits{Op::Select, Op::FloatNegate, Op::FloatAbs, Op::CopySign};
  isSoftwareFloat = !target.hasScalar(Scalar::f64()) &&
                    (operation.operand == Scalar::f64() || operation.result == Scalar::f64()) &&
                    std::ranges::count(movesBits, operation.op) == 0;
}

void Report::finish() {
  std::map<Key, ReportEntry> sums;
  for (const ReportEntry &entry : std::exchange(entries, {})) {
    if (!entry.lacksType() && !entry.lacksInstruction && !entry.addsAtomics())
      continue;
    capabilities.insert(entry.needs.begin(), entry.needs.end());
    hasForeignTypes |= entry.hasForeignType;
    if (const auto [sum, isNew] = sums.try_emplace(keyOf(entry), entry); !isNew) {
      sum->second.count += entry.count;
      sum->second.cost += entry.cost;
    }
  }
  std::multimap<uint64_t, const ReportEntry *, std::greater<>> byCost;
  for (const auto &[key, sum] : sums)
    byCost.emplace(sum.cost.instructions, &sum);
  for (const auto &[cost, sum] : byCost)
    entries.push_back(*sum);
}

Cost Report::total() const {
  Cost sum;
  for (const ReportEntry &entry : entries)
    sum += entry.cost;
  return sum;
}

} // namespace spvfit
