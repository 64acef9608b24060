// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Accesses.h"
#include "StageInterface.h"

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
  RunCollector(const Input &input, Graph &graph) : input(input), graph(graph) {}

  Status add(const StoredType &stored, uint32_t offset) {
    const Type &type = *stored.type;
    if (type.isNumber() && type.lanes == 0)
      return addScalar(type.scalar, offset);
    const std::optional<uint32_t> count = input.numChildren(type);
    if (!count)
      return Diagnostic{
          "the array's length is not known; freeze it with --spec, or copy element by element"};
    for (uint32_t i = 0; i < *count; ++i) {
      const Result<ChildLayout> layout = layoutOfChild(input, graph, stored, i);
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
  Graph &graph;
  size_t numScalars = 0;
};

unsigned alignmentOf(const Run &run, const AccessOperands &operands) {
  const bool isPromised =
      operands.alignment % 4 == 0 && operands.alignment != 0 && run.offset % 4 == 0;
  return isPromised ? 4 : run.alignment;
}

} // namespace

Status Accesses::visit(const Instruction &access) {
  const Id pointer = idAt(access, 0);
  const bool isStore = access.opcode == spv::OpStore;
  if (isStore && roots.flatRootOf(idAt(access, 1)) != nullptr)
    return refuse(access, "a pointer into a buffer that must change its layout cannot be kept "
                          "in a variable; promote the variable with spirv-opt");
  if (isRetypedInterface(input, types, pointer))
    return StageInterface(scope).visitAccess(access);
  const Type &type = input.accessedBy(access);
  if (!places.isFlat(pointer, type))
    return retype(access);
  const Place place = places.placeOf(pointer, type);
  if (!input.isMadeOfNumbers(*place.stored.type))
    return refuse(
        access,
        "its memory must change its layout, and spvfit does not know how this type lies in it");
  RunCollector collector(input, graph);
  if (const Status status = collector.add(place.stored, 0); !status)
    return refuse(access, status.error().message);

  std::span rest = std::span(access.operands).subspan(isStore ? 2 : 1);
  const AccessOperands operands = AccessOperands::take(rest);
  if (isStore)
    storeRuns(place, collector.runs, operands, values.lanesOf(idAt(access, 1)));
  else
    values.define(access.result, loadRuns(place, collector.runs, operands));
  return Success{};
}

Status Accesses::visitMatrix(Instruction access, size_t stride) {
  const Id pointer = idAt(access, 0);
  const Type &pointee = input.pointeeOf(pointer);
  const bool hasStride = stride < access.operands.size();
  if (!places.isFlat(pointer)) {
    if (!types.keepsLayout(pointee))
      return refuse(access,
                    "its memory cannot keep its layout; give the matrix an array of its own");
    if (hasStride)
      access.operands[stride] = values.indexOf(idAt(access, stride));
    return retype(access);
  }
  if (!pointee.isNumber())
    return refuse(access, "its memory must change its layout; give it a typed pointer");

  // The pointer's type only gives the stride its unit. Vulkan has both aligned to a whole row of
  // the matrix, or to 16 bytes.
  CellMemory memory(roots, words, output, places.placeOf(pointer), 4, /*isStore=*/true);
  const Cell cell = planAccess({32, Sharing::Contended}, memory.address(), 32).steps.front().cell;
  access.operands[0] = memory.pointerTo(cell, builder.wordType());
  if (hasStride) {
    const auto bytes = static_cast<uint32_t>(endOf(input, pointee));
    const Node count = resize(values.scalarOf(idAt(access, stride)), 32).lowWord();
    access.operands[stride] = words.materialize(count * bytes / 4);
  }
  return retype(access);
}

Lanes Accesses::loadRuns(const Place &place, std::span<const Run> pieces,
                         const AccessOperands &operands) {
  Lanes lanes;
  for (const Run &run : pieces) {
    CellMemory memory(roots, words, output, place.after(run.offset), alignmentOf(run, operands),
                      /*isStore=*/false, operands);
    const Integer bits = load(memory, memory.address(), run.bytes * 8);
    unsigned first = 0;
    for (Scalar scalar : run.scalars) {
      lanes.push_back(extractBits(bits, first, scalar.width));
      first += scalar.bytesInMemory() * 8;
    }
  }
  return lanes;
}

void Accesses::storeRuns(const Place &place, std::span<const Run> pieces,
                         const AccessOperands &operands, const Lanes &lanes) {
  size_t next = 0;
  for (const Run &run : pieces) {
    Lanes fields;
    for (Scalar scalar : run.scalars)
      fields.push_back(resize(lanes.at(next++), scalar.bytesInMemory() * 8));
    if (place.root != nullptr && operands.mask == 0 && !place.root->isVolatile && run.bytes < 4) {
      waiting.add(place.after(run.offset), run.alignment, concatenate(fields));
      continue;
    }
    waiting.finish();
    CellMemory memory(roots, words, output, place.after(run.offset), alignmentOf(run, operands),
                      /*isStore=*/true, operands);
    store(memory, memory.address(), concatenate(fields));
  }
}

} // namespace spvfit::rewriter
