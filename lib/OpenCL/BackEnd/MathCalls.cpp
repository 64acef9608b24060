// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions of OpenCL.std: the math, common and geometric functions, and printf.

#include "Library.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

struct Entry {
  StringRef name;
  uint32_t number;
  /// Any further operands are literals.
  unsigned numIds;
};

/// Made from SPIRV-Headers' grammar.
constexpr auto entries = std::to_array<Entry>({
#include "OpenCLStd.inc"
});

const Entry *findEntry(StringRef name) {
  const auto *entry = std::ranges::find(entries, name, &Entry::name);
  return entry != entries.end() ? entry : nullptr;
}

Type *pointeeOf(const LibraryCall &c, StringRef name) {
  Type *data = c.call.getType()->isVoidTy() ? c[0]->getType() : c.call.getType();
  LLVMContext &context = c.call.getContext();
  if (is_contained<StringRef>({"frexp", "remquo", "lgamma_r"}, name))
    return data->getWithNewType(Type::getInt32Ty(context));
  if (name == "printf" || name == "prefetch")
    return Type::getInt8Ty(context);
  if (name.contains("_half"))
    return Type::getHalfTy(context);
  return name.starts_with("v") ? data->getScalarType() : data;
}

/// The name in OpenCL.std of a function of OpenCL C that legalization leaves alone.
std::optional<StringRef> nameInLibrary(const LibraryCall &c) {
  if (c.name == "printf")
    return c.name;
  if (c.name == "mul_hi" && c.has("III"))
    return c.parameters.starts_with("unsigned") ? "u_mul_hi" : "s_mul_hi";
  if (!c.call.getType()->isFPOrFPVectorTy() && c.name != "ilogb")
    return std::nullopt;
  return StringSwitch<StringRef>(c.name)
      .Case("max", "fmax_common")
      .Case("min", "fmin_common")
      .Case("clamp", "fclamp")
      .Default(c.name);
}

/// Whether all floats have one element type, and integers stand only where the function has them.
bool hasSoundTypes(const LibraryCall &c, const Entry &entry) {
  const bool takesInteger = is_contained<StringRef>(
      {"ldexp", "pown", "rootn", "nan", "u_mul_hi", "s_mul_hi"}, entry.name);
  const Type *element = (entry.name == "ilogb" ? c[0] : &c.call)->getType()->getScalarType();
  return c.call.arg_size() == entry.numIds && all_of(c.call.args(), [&](const Use &argument) {
           const Type *type = argument->getType()->getScalarType();
           return type == element || type->isPointerTy() || (takesInteger && type->isIntegerTy());
         });
}

} // namespace

void defineByLibrary(KernelWriter &writer, Instruction &instruction, StringRef name,
                     spirv::Operands operands) {
  operands.insert(operands.begin(), {writer.kernels.builder.importInstructions("OpenCL.std"),
                                     findEntry(name)->number});
  writer.define(instruction, spv::OpExtInst, operands);
}

Result<bool> writeMathCall(const LibraryCall &c) {
  if (c.name == "dot" && c.has("eFF"))
    return c.finish(c[0]->getType()->isVectorTy() ? spv::OpDot : spv::OpFMul, {c.id(0), c.id(1)});
  StringRef spelled = c.name;
  const bool isSpelledOut = spelled.consume_front("__spirv_ocl_");
  const std::optional<StringRef> name = isSpelledOut ? spelled.split("_R").first : nameInLibrary(c);
  const Entry *entry = name && !c.call.arg_empty() ? findEntry(*name) : nullptr;
  if (entry == nullptr)
    return false;
  const bool isPrinting = entry->name == "printf";
  if (isPrinting &&
      (!c[0]->getType()->isPointerTy() ||
       storageOf(c[0]->getType()->getPointerAddressSpace()) != spv::StorageClassUniformConstant))
    return refuse(c.call, "its format must lie in constant memory");
  if (!isPrinting && !isSpelledOut && !hasSoundTypes(c, *entry))
    return refuse(c.call, "it has a builtin's name, but other types and no definition");

  spirv::Operands operands;
  const unsigned lanes = isSpelledOut ? 1 : laneCount(c.call.getType());
  for (auto [position, argument] : enumerate(c.call.args())) {
    const auto *literal = dyn_cast<ConstantInt>(argument);
    if (argument->getType()->isPointerTy())
      operands.emplace_back(c.writer.typedPointer(argument, pointeeOf(c, entry->name)));
    else if (position >= entry->numIds && literal != nullptr && !isPrinting)
      operands.emplace_back(static_cast<uint32_t>(literal->getZExtValue()));
    else if (lanes > 1 && !argument->getType()->isVectorTy()) // As in fmax(float4, float).
      operands.emplace_back(c.writer.splat(argument, lanes));
    else
      operands.emplace_back(c.writer.idOf(argument));
  }
  defineByLibrary(c.writer, c.call, entry->name, operands);
  return true;
}

} // namespace spvfit
