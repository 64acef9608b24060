// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads, stores and atomics: from typed values to runs of bits, which the core
// moves through the cells of flattened memory.

#include "Rewriter.h"

#include <algorithm>

namespace spvfit::rewriter {

/// Scalars that touch, and are accessed together. Padding is left alone.
struct Run {
  uint32_t offset;
  unsigned alignment;
  uint32_t bytes = 0;
  std::vector<Scalar> scalars = {};
};

namespace {

/// Longer runs save no access, and make the core shift more words.
constexpr unsigned longestRunBytes = 32;
/// Every scalar of an access is written out.
constexpr size_t mostScalars = 65535;

class RunCollector {
public:
  explicit RunCollector(const Input &input) : input(input) {}

  Status add(const Laid &laid, uint32_t offset) {
    const Type &type = *laid.type;
    if (type.isNumber() && type.lanes == 0)
      return addScalar(type.scalar, offset);
    const std::optional<uint32_t> count = input.numChildren(type);
    if (!count)
      return Diagnostic{
          "the array's length is not known; freeze it with --spec, or copy element by element"};
    for (uint32_t i = 0; i < *count; ++i) {
      const Result<ChildLayout> layout = layoutOfChild(input, laid, i);
      if (!layout)
        return layout.error();
      if (Status status = add(layout->child, offset + layout->offset + i * layout->stride); !status)
        return status;
    }
    return Success{};
  }

  std::vector<Run> runs;

private:
  Status addScalar(Scalar scalar, uint32_t offset) {
    if (++numScalars > mostScalars)
      return Diagnostic{"it moves more than " + std::to_string(mostScalars) +
                        " scalars at once; copy them in a loop"};
    const unsigned bytes = scalar.bytesInMemory();
    if (runs.empty() || runs.back().offset + runs.back().bytes != offset ||
        (runs.back().bytes >= longestRunBytes && offset % 4 == 0))
      runs.push_back({offset, 1});
    Run &run = runs.back();
    // Each scalar is aligned to its size, which may tell where the run starts.
    if (const unsigned alignment = std::min(bytes, 4U); run.bytes % alignment == 0)
      run.alignment = std::max(run.alignment, alignment);
    run.bytes += bytes;
    run.scalars.push_back(scalar);
    return Success{};
  }

  const Input &input;
  size_t numScalars = 0;
};

unsigned alignmentOf(const Run &run, const AccessOperands &operands) {
  const bool isPromised =
      operands.alignment % 4 == 0 && operands.alignment != 0 && run.offset % 4 == 0;
  return isPromised ? 4 : run.alignment;
}

} // namespace

Status Rewriter::visitAccess(const Instruction &access) {
  const Id pointer = idAt(access, 0);
  const bool isStore = access.opcode == spv::OpStore;
  if (isStore && roots.flatRootOf(idAt(access, 1)) != nullptr)
    return refuse(access, "a pointer into a buffer that must change its layout cannot be kept "
                          "in a variable; promote the variable with spirv-opt");
  if (isRetypedInterface(pointer))
    return visitInterfaceAccess(access);
  if (!isFlat(pointer))
    return retype(access);
  const Place place = placeOf(pointer);
  RunCollector collector(input);
  if (const Status status = collector.add(place.laid, 0); !status)
    return refuse(access, status.error().message);

  std::span rest = std::span(access.operands).subspan(isStore ? 2 : 1);
  const AccessOperands operands = AccessOperands::take(rest);
  if (isStore)
    storeRuns(place, collector.runs, operands, values.lanesOf(idAt(access, 1)));
  else
    values.define(access.result, loadRuns(place, collector.runs, operands));
  return Success{};
}

Lanes Rewriter::loadRuns(const Place &place, std::span<const Run> pieces,
                         const AccessOperands &operands) {
  Lanes lanes;
  for (const Run &run : pieces) {
    CellMemory memory(cells, place.after(run.offset), alignmentOf(run, operands), operands);
    const Integer bits = load(memory, memory.address(), run.bytes * 8);
    unsigned first = 0;
    for (Scalar scalar : run.scalars) {
      lanes.push_back(extractBits(bits, first, scalar.width));
      first += scalar.bytesInMemory() * 8;
    }
  }
  return lanes;
}

void Rewriter::storeRuns(const Place &place, std::span<const Run> pieces,
                         const AccessOperands &operands, const Lanes &lanes) {
  size_t next = 0;
  for (const Run &run : pieces) {
    Lanes fields;
    for (Scalar scalar : run.scalars)
      fields.push_back(resize(lanes.at(next++), scalar.bytesInMemory() * 8));
    if (place.root != nullptr && operands.mask == 0 && !place.root->isVolatile && run.bytes < 4) {
      storeSoon(place.after(run.offset), run.alignment, concatenate(fields));
      continue;
    }
    finishStores();
    CellMemory memory(cells, place.after(run.offset), alignmentOf(run, operands), operands);
    store(memory, memory.address(), concatenate(fields));
  }
}

Status Rewriter::visitCopyMemory(const Instruction &instruction) {
  const Id to = idAt(instruction, 0);
  const Id from = idAt(instruction, 1);
  if (!isFlat(to) && !isFlat(from) && !isRetypedInterface(to) && !isRetypedInterface(from))
    return retype(instruction);
  std::span rest = std::span(instruction.operands).subspan(2);
  const AccessOperands writing = AccessOperands::take(rest);
  const AccessOperands reading = rest.empty() ? writing : AccessOperands::take(rest);

  const Id type = input.typeOf(from).element;
  const Id value = temporary(type);
  Instruction read{spv::OpLoad, type, value, reading.encode(false, reading.alignment)};
  read.operands.insert(read.operands.begin(), from);
  Instruction write{spv::OpStore, {}, {}, writing.encode(true, writing.alignment)};
  write.operands.insert(write.operands.begin(), {to, value});
  if (Status status = visit(read); !status)
    return status;
  return visit(write);
}

Status Rewriter::splitAtomic(const Instruction &atomic) {
  const Id pointer = idAt(atomic, 0);
  const Usage *usage = roots.usageOf(pointer);
  const std::optional<AtomicOp> op = decodeAtomic(atomic.opcode);
  const unsigned width = input.pointeeOf(pointer).scalar.width;
  AccessCensus census = usage != nullptr ? usage->census : AccessCensus();
  if (usage == nullptr || !op)
    census.object(usage == nullptr ? "only atomics on buffers can be split" : "it is no update");
  if (const Status splits = census.checkSplit(target, width); !splits || !op)
    return refuse(atomic, splits.error().message);
  const Integer value = atomic.operands.size() > 3 ? resize(values.scalarOf(idAt(atomic, 3)), width)
                                                   : Integer::constant(graph, width, 1);
  CellMemory memory(cells, placeOf(pointer), 8, {});
  memory.scope = idAt(atomic, 1);
  memory.semantics = idAt(atomic, 2);
  splitAtomicUpdate(memory, memory.address(), *op, value);
  values.define(atomic.result, {value.constant(0)}); // Only a name can refer to it.
  return Success{};
}

Status Rewriter::visitAtomic(const Instruction &atomic) {
  const Id pointer = idAt(atomic, 0);
  const Type &type = input.pointeeOf(pointer);
  const unsigned width = type.scalar.width;
  if (type.scalar == Scalar::integer(64) && !target.hasAtomic(width))
    return splitAtomic(atomic);
  if (types.changes(type) || width < 32 || type.lanes != 0) {
    if (!types.changes(type) && !isFlat(pointer))
      return retype(atomic);
    return refuse(atomic,
                  "the target has no atomics of this type, and words cannot stand in for it");
  }
  if (!isFlat(pointer))
    return retype(atomic);

  // The device has this atomic, and only needs a view of the right type.
  CellMemory memory(cells, placeOf(pointer), width / 8, {});
  const Cell cell =
      planAccess({width, Sharing::Contended}, memory.address(), width).steps.front().cell;
  Instruction mapped = atomic;
  mapped.operands[0] = memory.pointerTo(cell, types.typeFor(type));
  return retype(mapped);
}

} // namespace spvfit::rewriter
