// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Places.h"
#include "Rewrite/Values/Decode.h"

namespace spvfit::rewriter {

/// No access gains from knowing more.
static constexpr unsigned largestUnitBytes = 16;

bool Places::isFlat(Id pointer) {
  const Type &type = input.typeOf(pointer);
  return type.is(spv::OpTypePointer) &&
         (places.contains(pointer) || roots.flatRootOf(pointer) != nullptr ||
          (type.isAddress() && types.changes(type)));
}

Place Places::placeOf(Id pointer) {
  if (const DefinedPlace *found = places.find(pointer)) {
    for (const auto &[node, id] : found->nodes)
      words.reuse(node, id);
    return found->place;
  }
  Root *root = roots.flatRootOf(pointer);
  const StoredType stored{&input.pointeeOf(pointer), {}, root != nullptr && root->isPacked};
  if (root == nullptr)
    return {nullptr, stored, values.scalarOf(pointer)};
  if (root->variable == pointer)
    return {root, stored, Integer(graph.word(0)), largestUnitBytes, graph.word(0)};
  const Nodes halves = values.unpack(flatPointerShape, pointer).front().dirtyWords();
  return {root, stored,    Integer(halves[0]),
          1,    halves[1], input.decoration(pointer, spv::DecorationNonUniform).has_value()};
}

bool Places::isFlat(Id pointer, const Type &pointee) {
  return isFlat(pointer) ||
         (input.typeOf(pointer).isAddress() && types.needsWordsBehindAddress(pointee));
}

Place Places::placeOf(Id pointer, const Type &pointee) {
  Place place = placeOf(pointer);
  if (place.stored.type != &pointee)
    place.stored = {&pointee, {}, place.stored.isPacked};
  return place;
}

bool Places::needsWords(const Instruction &instruction) {
  bool needs = false;
  forEachTypedUse(input, instruction, [&](Id pointer, const Type &pointee) {
    needs = needs || isFlat(pointer, pointee) || roots.isStranded(pointer, pointee);
  });
  return needs;
}

void Places::definePlace(Id pointer, const Place &place) {
  if (place.root == nullptr)
    values.define(pointer, {place.encode()});
  else
    values.alias(pointer, types.typeFor(flatPointerShape),
                 values.pack(flatPointerShape, Lanes{place.encode()}));
  DefinedPlace defined{place, {}};
  Nodes nodes = place.position.dirtyWords();
  if (place.descriptor)
    nodes.push_back(place.descriptor);
  for (Node node : nodes)
    defined.nodes.emplace_back(node, words.materialize(node));
  places.add(pointer, std::move(defined));
}

} // namespace spvfit::rewriter
