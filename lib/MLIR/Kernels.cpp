// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Kernels, their targets, and the host code that launches them.

#include "MLIR/Prepare/Views.h"
#include "Stages.h"

#include <mlir/Dialect/Complex/IR/Complex.h>

namespace spvfit::mlirhost {
namespace {

spirv::TargetEnvAttr targetEnvOf(Operation *scope) {
  if (auto module = dyn_cast<gpu::GPUModuleOp>(scope); module && module.getTargetsAttr())
    for (Attribute target : module.getTargetsAttr())
      if (auto environment = dyn_cast<spirv::TargetEnvAttr>(target))
        return environment;
  return spirv::lookupTargetEnv(scope);
}

StringRef environmentName(const spirv::TargetEnv &environment) {
  if (environment.allows(spirv::Capability::Kernel))
    return environment.allows(spirv::Capability::Int64) ? "opencl2.2" : "opencl2.2embedded";
  switch (environment.getVersion()) {
  case spirv::Version::V_1_3:
    return "vulkan1.1";
  case spirv::Version::V_1_4:
    return "vulkan1.1spv1.4";
  case spirv::Version::V_1_5:
    return "vulkan1.2";
  case spirv::Version::V_1_6:
    return "vulkan1.3";
  default:
    return "vulkan1.0";
  }
}

Target completeTarget(const Request &request, const spirv::TargetEnv &environment) {
  Target target = request.isEnvironmentGiven
                      ? request.target
                      : *Target::forEnvironment(environmentName(environment));
  target.maxPushConstantBytes = request.target.maxPushConstantBytes;
  target.limits = request.target.limits;
  target.isDevice = request.target.isDevice;
  target.floats = request.target.floats;
  for (Capability capability : allCapabilities()) {
    const auto named = spirv::symbolizeCapability(capabilityName(capability));
    if (request.areCapabilitiesGiven ? request.target.has(capability)
                                     : named && environment.allows(*named))
      target.enable(capability);
  }
  return target;
}

Value toPlainValue(Builder &b, Value value) {
  const Type plain = plainTypeOf(value.getType());
  if (isa<ComplexType>(value.getType()))
    return b.fromScalars(plain, {complex::ReOp::create(b, value), complex::ImOp::create(b, value)});
  return plain == value.getType()
             ? value
             : UnrealizedConversionCastOp::create(b, plain, value).getResult(0);
}

} // namespace

Result<Options> resolveOptions(Operation *scope, const Request &request) {
  const spirv::TargetEnvAttr attribute = targetEnvOf(scope);
  const Target target =
      attribute ? completeTarget(request, spirv::TargetEnv(attribute)) : request.target;
  const Options options{target, request.indexWidth.value_or(target.defaultIndexWidth()),
                        request.ownOperations};
  if (options.indexWidth != 32 && options.indexWidth != 64)
    return Diagnostic{"the index width must be 32 or 64"};
  if (options.addressWidth() == 64 && !target.has(Capability::Int64))
    return Diagnostic{
        "a 64-bit index on OpenCL needs the Int64 capability, which the target lacks"};
  return options;
}

SmallVector<Operation *> deviceScopesOf(ModuleOp module) {
  SmallVector<Operation *> scopes;
  module.walk([&](gpu::GPUModuleOp device) { scopes.push_back(device); });
  if (scopes.empty())
    scopes.push_back(module);
  return scopes;
}

bool isKernel(FunctionOpInterface function) {
  return !function.isExternal() && (function->hasAttr(gpu::GPUDialect::getKernelFuncAttrName()) ||
                                    function->hasAttr(spirv::getEntryPointABIAttrName()));
}

DenseI32ArrayAttr workgroupSizeOf(FunctionOpInterface kernel) {
  if (const DenseI32ArrayAttr size = spirv::lookupLocalWorkGroupSize(kernel))
    return size;
  if (auto size = kernel->getAttrOfType<DenseI32ArrayAttr>("known_block_size"))
    return size;
  return kernel->getAttrOfType<DenseI32ArrayAttr>("gpu.known_block_size");
}

Values splitArgument(Builder &b, Value argument, const Options &options) {
  const Type type = withoutIndex(argument.getType(), options);
  if (type != argument.getType())
    argument = arith::IndexCastOp::create(b, type, argument);
  const SmallVector<Type> partTypes = partTypesOf(type, options.target);
  if (partTypes == SmallVector{type})
    return {argument};

  const Scalar scalar = scalarOf(type);
  const Type bits = b.getIntegerType(scalar.width);
  Values scalars;
  for (Value lane : b.scalarsOf(argument)) {
    if (options.target.hasScalar(scalar)) {
      scalars.push_back(lane);
      continue;
    }
    lane = b.fold<arith::BitcastOp>(bits, lane);
    for (unsigned first = 0; first < scalar.width; first += hostWordBits)
      scalars.push_back(
          b.resize(b.fold<arith::ShRUIOp>(lane, b.constant(bits, first)), b.getI32Type()));
  }
  Values parts;
  ArrayRef<Value> rest = scalars;
  for (Type part : partTypes) {
    parts.push_back(b.fromScalars(part, rest.take_front(laneCount(part))));
    rest = rest.drop_front(laneCount(part));
  }
  return parts;
}

void restoreArguments(FunctionOpInterface kernel, ArrayRef<Type> sourceTypes,
                      const Options &options) {
  Block &entry = kernel.front();
  Builder b(kernel.getLoc(), &entry.front());
  for (auto [position, given] : enumerate(sourceTypes)) {
    if (!tryScalarOf(given))
      continue;
    // LLVM has no smaller floats than these.
    const unsigned width = scalarOf(given).width;
    const Type type = width < 16 ? withElement(given, b.getIntegerType(width)) : given;
    const Value argument = entry.insertArgument(position, type, kernel.getLoc());
    // LLVM's vectors have rank 1.
    if (isa<VectorType>(type))
      entry.getArgument(position).setType(
          VectorType::get(laneCount(type), getElementTypeOrSelf(type)));
    for (Value part : splitArgument(b, argument, options)) {
      entry.getArgument(position + 1).replaceAllUsesWith(part);
      entry.eraseArgument(position + 1);
    }
  }
  kernel.setType(kernel.cloneTypeWith(entry.getArgumentTypes(), kernel.getResultTypes()));
}

void adaptLaunch(gpu::LaunchFuncOp launch, FunctionOpInterface kernel, const Options &options) {
  Builder b(launch);
  Values arguments;
  Values extents;
  for (Value given : launch.getKernelOperands()) {
    const Value operand = isa<MemRefType>(given.getType()) ? given : toPlainValue(b, given);
    if (isa<MemRefType>(operand.getType())) {
      append_range(extents, queryExtents(b, operand));
      // No operation of the memref dialect changes the element type of any memref.
      const Type cells = kernel.getArgumentTypes()[arguments.size()];
      arguments.push_back(cells == operand.getType()
                              ? operand
                              : UnrealizedConversionCastOp::create(b, cells, operand).getResult(0));
    } else if (tryScalarOf(withoutIndex(operand.getType(), options))) {
      append_range(arguments, splitArgument(b, operand, options));
    } else {
      arguments.push_back(operand);
    }
  }
  for (Value extent : extents)
    append_range(arguments, splitArgument(b, extent, options));
  launch.getKernelOperandsMutable().assign(arguments);
}

} // namespace spvfit::mlirhost
