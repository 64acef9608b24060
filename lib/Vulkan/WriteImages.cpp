// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads, writes and sizes of images.

#include "ShaderWriter.h"
#include "spvfit/LLVM/DeviceCalls.h"

using namespace llvm;

namespace spvfit {

Id ShaderWriter::loadHandle(const Handle &handle) {
  if (builder.module.minorVersion >= 4)
    result.interface.insert(handle.variable);
  return emit(spv::OpLoad, handle.type, {handle.variable});
}

void ShaderWriter::writeImageRead(CallInst &call) {
  const ArgumentInfo &argument = kernel->arguments[immediateOf(call, 1)];
  const Id element = shader.texelElement(call.getType(), immediateOf(call, 2) != 0);
  const Id texel = builder.vectorType(element, 4);
  const Handle image = shader.image(argument, element);
  spirv::Operands operands{loadHandle(image), idOf(call.getArgOperand(0))};
  spv::Op opcode = spv::OpImageFetch;
  if (const uint32_t sampler = immediateOf(call, 3); sampler != noSampler) {
    opcode = spv::OpImageSampleExplicitLod;
    operands[0] =
        emit(spv::OpSampledImage, builder.declare(spv::OpTypeSampledImage, {}, {image.type}),
             {operands[0], loadHandle(shader.sampler(*kernel, sampler))});
    operands.insert(operands.end(),
                    {spv::ImageOperandsLodMask,
                     idOf(ConstantFP::getZero(Type::getFloatTy(call.getContext())))});
  } else if (argument.image.access != ImageAccess::Read) {
    opcode = spv::OpImageRead;
    builder.requireCapability(spv::CapabilityStorageImageReadWithoutFormat);
  } else if (!argument.image.isBuffer) {
    operands.insert(operands.end(), {spv::ImageOperandsLodMask, builder.word(0)});
  }
  define(call, texel == declarations.type(call.getType()) ? spv::OpCopyObject : spv::OpBitcast,
         {emit(opcode, texel, operands)});
}

void ShaderWriter::writeImageWrite(CallInst &call) {
  Value *value = call.getArgOperand(3);
  const bool isSigned = immediateOf(call, 2) != 0;
  const Id element = shader.texelElement(value->getType(), isSigned);
  builder.requireCapability(spv::CapabilityStorageImageWriteWithoutFormat);
  emitVoid(spv::OpImageWrite,
           {loadHandle(shader.image(kernel->arguments[immediateOf(call, 1)], element)),
            idOf(call.getArgOperand(0)),
            isSigned ? emit(spv::OpBitcast, builder.vectorType(element, 4), {idOf(value)})
                     : idOf(value)});
}

void ShaderWriter::writeImageSize(CallInst &call) {
  const ArgumentInfo &argument = kernel->arguments[immediateOf(call, 0)];
  LLVMContext &context = call.getContext();
  const bool isInteger = argument.scalarType == "i32" || argument.scalarType == "u32";
  const Id element =
      shader.texelElement(isInteger ? Type::getInt32Ty(context) : Type::getFloatTy(context),
                          argument.scalarType == "i32");
  const Id image = loadHandle(shader.image(argument, element));
  builder.requireCapability(spv::CapabilityImageQuery);
  if (argument.image.isBuffer || argument.image.access != ImageAccess::Read)
    define(call, spv::OpImageQuerySize, {image});
  else
    define(call, spv::OpImageQuerySizeLod, {image, builder.word(0)});
}

} // namespace spvfit
