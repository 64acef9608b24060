// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StageInterface.h"

#include "Core/Float/SmallFloats.h"
#include "Rewrite/Values/Clones.h"
#include "spvfit/Core/Lanes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spvfit::rewriter {
namespace {

bool isLeaf(const Type &type) { return type.isNumber() && type.columns == 0; }

bool lacksLocations(const Type &number) {
  return number.lanes > 4 || number.lanes == 1 ||
         (number.scalar.width > 32 && number.scalar.width != 64);
}

spv::Op conversionOf(const Type &number) {
  if (number.scalar.isFloat())
    return spv::OpFConvert;
  return number.isSigned ? spv::OpSConvert : spv::OpUConvert;
}

} // namespace

bool isRetypedInterface(const Input &input, const TypeMap &types, Id pointer) {
  const Type &type = input.typeOf(pointer);
  return isStageInterface(type.storage) && types.changes(type);
}

Status StageInterface::checkVariable(const Instruction &variable) {
  const Id id = variable.result;
  const Type &type = input.pointeeOf(id);
  auto has = [&](const auto &accept) { return input.contains(type, accept); };
  if (input.decoration(id, spv::DecorationBuiltIn))
    return refuse(variable, "a builtin cannot change its type");
  if (variable.operands.size() > 1 && input.constant(idAt(variable, 1)) != 0U)
    return refuse(variable, "an output that changes its type cannot have an initializer");
  if (has(lacksLocations) || !input.isMadeOfNumbers(type))
    return refuse(variable, "Vulkan gives this type no locations");

  const bool isCaptured = input.decoration(id, spv::DecorationOffset) ||
                          (input.decoration(id, spv::DecorationXfbBuffer) && !type.isNumber());
  if (isCaptured && has([](const Type &number) {
        return number.scalar.width < 32 || (number.scalar.width > 32 && number.lanes == 3);
      }))
    return refuse(variable, "transform feedback would write other bytes if it were widened");
  for (const Instruction &entryPoint : input.module.entryPoints)
    if (wordAt(entryPoint, 0) == spv::ExecutionModelVertex &&
        input.typeOf(id).storage == spv::StorageClassInput &&
        std::ranges::count(entryPoint.operands, Operand(id)) != 0 &&
        has([](const Type &number) { return number.scalar.width > 32; }))
      return refuse(
          variable,
          "a 64-bit vertex attribute needs a 64-bit format; declare two 32-bit components");
  return Success{};
}

Lanes StageInterface::fromInterface(const Type &number, Id loaded) {
  if (!types.changesInInterface(number))
    return values.unpack(types.shapeOf(number), loaded);
  const Shape wide = types.widenedShape(number);
  if (types.interfaceType(number) != types.typeFor(wide))
    loaded = output.compute(conversionOf(number), types.typeFor(wide), {loaded});
  Lanes lanes = values.unpack(wide, loaded);
  if (number.scalar.width > 32) {
    lanes = bitcastLanes(lanes, number.scalar.width);
    lanes.resize(std::max(number.lanes, 1U));
    return lanes;
  }
  for (Integer &lane : lanes)
    lane = number.scalar.isFloat()
               ? narrowAsAllowed(lane.lowWord(), number.scalar, /*mayKeepPrecision=*/true)
               : resize(lane, number.scalar.width);
  return lanes;
}

Id StageInterface::toInterface(const Type &number, std::span<const Integer> lanes) {
  if (!types.changesInInterface(number))
    return values.pack(types.shapeOf(number), lanes);
  const Shape wide = types.widenedShape(number);
  Lanes widened;
  if (number.scalar.width > 32)
    widened = bitcastLanes(Lanes{resize(concatenate(lanes), wide.numLanes() * wide.scalar.width)},
                           wide.scalar.width);
  else
    for (const Integer &lane : lanes)
      widened.push_back(
          number.scalar.isFloat()
              ? Integer(widenAsAllowed(lane, number.scalar))
              : resize(lane, 32, number.isSigned ? Signedness::Signed : Signedness::Unsigned));
  const Id packed = values.pack(wide, widened);
  const Id type = types.interfaceType(number);
  return type == types.typeFor(wide) ? packed
                                     : output.compute(conversionOf(number), type, {packed});
}

Id StageInterface::childOfInterface(Id pointer, spv::StorageClass storage, const Type &child,
                                    uint32_t index) {
  return output.compute(spv::OpAccessChain,
                        builder.pointerType(storage, types.interfaceType(child)),
                        {pointer, builder.word(index)});
}

Lanes StageInterface::loadInterface(Id pointer, spv::StorageClass storage, const Type &type) {
  if (isLeaf(type))
    return fromInterface(type, output.compute(spv::OpLoad, types.interfaceType(type), {pointer}));
  Lanes lanes;
  for (uint32_t i = 0; i < input.numChildren(type).value_or(0); ++i) {
    const Type &child = input.type(type.child(i));
    const Lanes more = loadInterface(childOfInterface(pointer, storage, child, i), storage, child);
    lanes.insert(lanes.end(), more.begin(), more.end());
  }
  return lanes;
}

void StageInterface::storeInterface(Id pointer, const Type &type, std::span<const Integer> &lanes) {
  if (!isLeaf(type)) {
    for (uint32_t i = 0; i < input.numChildren(type).value_or(0); ++i) {
      const Type &child = input.type(type.child(i));
      storeInterface(childOfInterface(pointer, spv::StorageClassOutput, child, i), child, lanes);
    }
  } else if (const unsigned count = std::max(type.lanes, 1U); count <= lanes.size()) {
    output.perform(spv::OpStore, {}, {pointer, toInterface(type, lanes.first(count))});
    lanes = lanes.subspan(count);
  } else {
    output.isMalformed = true;
  }
}

Status StageInterface::visitAccess(const Instruction &access) {
  const Id pointer = idAt(access, 0);
  const spv::StorageClass storage = input.typeOf(pointer).storage;
  if (!input.hasFixedSize(input.pointeeOf(pointer)))
    return refuse(access, "the array's length is not known; freeze it with --spec");
  const LanePointer *lane = places.lanePointers.find(pointer);
  const bool isLane = lane != nullptr;
  const Id whole = isLane ? lane->vector : pointer;
  const Type &type = isLane ? *lane->type : input.pointeeOf(pointer);
  // In a module that could not be validated, a pointer need not have its variable's type.
  if (input.contains(type, lacksLocations) || !input.isMadeOfNumbers(type))
    return refuse(access, "Vulkan gives this type no locations");

  if (access.opcode == spv::OpLoad) {
    const Lanes lanes = loadInterface(whole, storage, type);
    values.define(access.result,
                  isLane ? Lanes{extractLane(lanes, values.scalarOf(lane->index))} : lanes);
    return Success{};
  }
  Lanes lanes = values.lanesOf(idAt(access, 1));
  if (isLane)
    lanes = insertLane(loadInterface(whole, storage, type), resize(lanes.at(0), type.scalar.width),
                       values.scalarOf(lane->index));
  std::span<const Integer> rest(lanes);
  storeInterface(whole, type, rest);
  return Success{};
}

Status StageInterface::visitInterpolation(Instruction instruction) {
  const Type &type = input.type(instruction.type);
  if (type.scalar.width > 32 ||
      (types.changes(type) && target.has(Capability::StorageInputOutput16)))
    return refuse(instruction, "interpolating this input needs arithmetic in its own type");
  if (wordAt(instruction, 1) != GLSLstd450InterpolateAtCentroid &&
      types.changes(input.typeOf(idAt(instruction, 3)))) {
    const Id where = idAt(instruction, 3);
    const Shape shape = types.shapeOf(input.typeOf(where));
    instruction.operands[3] = shape.scalar == Scalar::f16()
                                  ? Clones(scope, decide(target, floatArithmetic(shape.scalar)))
                                        .toDevice(shape, values.lanesOf(where))
                                  : values.indexOf(where);
  }
  values.define(instruction.result,
                fromInterface(type, output.compute(spv::OpExtInst, types.interfaceType(type),
                                                   instruction.operands)));
  return Success{};
}

} // namespace spvfit::rewriter
