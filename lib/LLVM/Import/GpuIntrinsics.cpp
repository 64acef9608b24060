// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// NVVM's and AMDGPU's intrinsics and device libraries, as OpenCL's builtins.

#include "OtherGpu.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Signature.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned numAxes = 3;

/// Of what amdgcn reads through a pointer: numbers for each axis, from `offset` on.
struct PacketField {
  uint64_t offset;
  unsigned bits;
  /// Null for zero.
  const char *query;
};
/// HSA's dispatch packet.
constexpr auto dispatchPacket =
    std::to_array<PacketField>({{4, 16, "get_local_size"}, {12, 32, "get_global_size"}});
/// The hidden arguments of code object 5. No group is partial.
constexpr auto hiddenArguments = std::to_array<PacketField>(
    {{0, 32, "get_num_groups"}, {12, 16, "get_local_size"}, {18, 16, nullptr}});
constexpr uint64_t packetBytes = 24;

/// Those with one type throughout, which mean the same in CUDA, ROCm and OpenCL.
constexpr auto mathFunctions = std::to_array<StringRef>(
    {"acos",      "acosh", "asin",   "asinh", "atan",  "atan2", "atanh",    "cbrt",
     "ceil",      "cos",   "cosh",   "cospi", "erf",   "erfc",  "exp",      "exp10",
     "exp2",      "expm1", "fabs",   "fdim",  "floor", "fma",   "fmax",     "fmin",
     "fmod",      "hypot", "lgamma", "log",   "log10", "log1p", "log2",     "logb",
     "pow",       "rint",  "round",  "rsqrt", "sin",   "sinh",  "copysign", "nextafter",
     "remainder", "sinpi", "tgamma", "sqrt",  "tan",   "tanh",  "trunc"});

bool hasHiddenSizes(const Module &module) {
  constexpr uint64_t codeObject5 = 500;
  const auto *version =
      mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag("amdhsa_code_object_version"));
  return version == nullptr || version->getLimitedValue() >= codeObject5;
}

unsigned lanesOf(const Function &function) {
  if (function.getParent()->getTargetTriple().isNVPTX())
    return 32;
  const StringRef features = function.getFnAttribute("target-features").getValueAsString();
  if (features.contains("+wavefrontsize64"))
    return 64;
  const StringRef chip = function.getFnAttribute("target-cpu").getValueAsString();
  return features.contains("+wavefrontsize32") || chip.starts_with("gfx1") ? 32 : 64;
}

class GpuCall : IRBuilder<> {
public:
  explicit GpuCall(CallInst &call)
      : IRBuilder(&call), call(call), name(call.getCalledFunction()->getName()) {}

  /// Null for a call that it does not know.
  Value *lower() {
    if (name.consume_front("llvm.nvvm."))
      return lowerNvvm();
    if (name.consume_front("llvm.amdgcn."))
      return lowerAmdgcn();
    if (name.consume_front("__ockl_") && hasSignature(*call.getFunctionType(), "zu") &&
        is_contained<StringRef>({"get_local_id", "get_group_id", "get_global_id", "get_local_size",
                                 "get_global_size", "get_num_groups"},
                                name))
      return query(name, operand(0), call.getType());
    return lowerMath();
  }

  bool dependsOnLanes = false;
  /// If the result points to a packet.
  std::optional<uint64_t> firstKnownByte;

private:
  Value *operand(unsigned position) const { return call.getArgOperand(position); }

  CallInst *builtin(StringRef builtinName, StringRef mangling, Type *result,
                    ArrayRef<Value *> arguments) {
    CallInst *made = callByName(*this, mangleBuiltin(builtinName, mangling), result, arguments);
    if (auto *function = dyn_cast<Function>(made->getCalledOperand()))
      function->setConvergent();
    return made;
  }

  Value *query(StringRef function, Value *axis, Type *type) {
    CallInst *value = builtin(function, "j", getInt64Ty(), axis);
    value->setDoesNotAccessMemory();
    value->setDoesNotThrow();
    value->addFnAttr(Attribute::WillReturn);
    return CreateTrunc(value, type);
  }

  Value *queryOnAxis(const char *function) {
    const size_t axis = StringRef("xyz").find(name.back());
    return function != nullptr && axis < numAxes ? query(function, getInt32(axis), getInt32Ty())
                                                 : nullptr;
  }

  Value *barrier() { return builtin("barrier", "j", getVoidTy(), getInt32(allFences)); }

  Value *subgroupBarrier() {
    dependsOnLanes = true;
    return builtin("sub_group_barrier", "j", getVoidTy(), getInt32(allFences));
  }

  Value *lane() {
    dependsOnLanes = true;
    return builtin("get_sub_group_local_id", "v", getInt32Ty(), {});
  }

  /// Null unless the value has 16, 32 or 64 bits, and is no pointer.
  Value *shuffle(Value *value, Value *from) {
    const uint64_t width = value->getType()->getPrimitiveSizeInBits();
    if (width != 16 && width != 32 && width != 64)
      return nullptr;
    Type *bits = getIntNTy(width);
    constexpr std::array manglings{"tj", "jj", "mj"};
    dependsOnLanes = true;
    from = CreateAnd(from, lanesOf(*call.getFunction()) - 1);
    return CreateBitCast(builtin("sub_group_shuffle", manglings[width / 32], bits,
                                 {CreateBitCast(value, bits), from}),
                         value->getType());
  }

  /// One bit for each active lane in which the flag is set.
  Value *ballot(Value *flag, Type *type) {
    dependsOnLanes = true;
    Value *words = builtin("sub_group_ballot", "i", FixedVectorType::get(getInt32Ty(), 4),
                           CreateZExt(flag, getInt32Ty()));
    return CreateTrunc(CreateBitCast(words, getInt128Ty()), type);
  }

  /// PTX's vote.sync. The first operand has the lanes that take part.
  Value *vote(StringRef mode) {
    auto lanesWith = [&](Value *flag) { return CreateAnd(ballot(flag, getInt32Ty()), operand(0)); };
    if (mode == "ballot")
      return lanesWith(operand(1));
    if (mode == "any")
      return CreateIsNotNull(lanesWith(operand(1)));
    Value *all = CreateIsNull(lanesWith(CreateNot(operand(1))));
    return mode == "all" ? all : CreateOr(all, CreateIsNull(lanesWith(operand(1))));
  }

  /// A barrier that counts the flags of the workgroup, or tells whether all or any are set.
  Value *voteAtBarrier(StringRef mode) {
    barrier();
    Value *flag = CreateZExt(operand(1), getInt32Ty());
    Value *result = builtin(mode == "and" ? "work_group_reduce_min" : "work_group_reduce_add", "j",
                            getInt32Ty(), flag);
    return mode == "popc" ? result : CreateIsNotNull(result);
  }

  Value *firstLane() {
    return CreateTrunc(
        CreateBinaryIntrinsic(Intrinsic::cttz, ballot(getTrue(), getInt64Ty()), getFalse()),
        getInt32Ty());
  }

  /// PTX's shfl. The last operand packs a bound and the mask of a segment.
  Value *shuffleInSegment(StringRef mode) {
    Value *own = lane();
    Value *amount = CreateAnd(operand(2), 31);
    Value *segment = CreateAnd(CreateLShr(operand(3), 8), 31);
    Value *first = CreateAnd(own, segment);
    Value *within = CreateXor(segment, 31);
    Value *bound = CreateOr(first, CreateAnd(operand(3), within));
    Value *from = nullptr;
    if (mode == "up")
      from = CreateSub(own, amount);
    else if (mode == "down")
      from = CreateAdd(own, amount);
    else if (mode == "bfly")
      from = CreateXor(own, amount);
    else
      from = CreateOr(first, CreateAnd(amount, within));
    Value *isInside = mode == "up" ? CreateICmpSGE(from, bound) : CreateICmpSLE(from, bound);
    return shuffle(operand(1), CreateSelect(isInside, from, own));
  }

  Value *lowerNvvm() {
    if (name.consume_front("read.ptx.sreg.")) {
      if (name == "warpsize")
        return getInt32(lanesOf(*call.getFunction()));
      if (name == "laneid")
        return lane();
      return queryOnAxis(StringSwitch<const char *>(name.drop_back())
                             .Case("tid.", "get_local_id")
                             .Case("ntid.", "get_local_size")
                             .Case("ctaid.", "get_group_id")
                             .Case("nctaid.", "get_num_groups")
                             .Default(nullptr));
    }
    if (name == "barrier.cta.sync.aligned.all" || name == "barrier.cta.sync.all")
      return barrier();
    if (name.ends_with(".all") && name.consume_front("barrier.cta.red."))
      return voteAtBarrier(name.split('.').first);
    if (name == "activemask")
      return ballot(getTrue(), getInt32Ty());
    if (name.ends_with(".sync") && name.consume_front("vote."))
      return vote(name.split('.').first);
    if (name == "bar.warp.sync")
      return subgroupBarrier();
    if (name.starts_with("membar."))
      return CreateFence(AtomicOrdering::SequentiallyConsistent);
    if (name.consume_front("shfl.sync.") && !call.getType()->isStructTy())
      return shuffleInSegment(name.split('.').first);
    return nullptr;
  }

  /// The bits of the mask that are for lanes below this one, among the 32 from `first` on.
  Value *countLanesBelow(unsigned first) {
    Value *below = CreateSub(CreateShl(getInt64(1), CreateZExt(lane(), getInt64Ty())), getInt64(1));
    Value *bits = CreateAnd(operand(0), CreateTrunc(CreateLShr(below, first), getInt32Ty()));
    return CreateAdd(CreateUnaryIntrinsic(Intrinsic::ctpop, bits), operand(1));
  }

  /// A variable with the same fields, which becomes registers wherever the offsets are constant.
  Value *packet(ArrayRef<PacketField> fields) {
    firstKnownByte = fields.front().offset;
    IRBuilder<> entry(&*call.getFunction()->getEntryBlock().begin());
    AllocaInst *bytes = entry.CreateAlloca(ArrayType::get(getInt32Ty(), packetBytes / 4));
    CreateMemSet(bytes, getInt8(0), packetBytes, bytes->getAlign());
    for (const PacketField &field : fields)
      for (unsigned axis = 0; field.query != nullptr && axis < numAxes; ++axis)
        CreateStore(query(field.query, getInt32(axis), getIntNTy(field.bits)),
                    CreateInBoundsPtrAdd(bytes, getInt64(field.offset + axis * field.bits / 8)));
    return CreateAddrSpaceCast(bytes, call.getType());
  }

  Value *lowerAmdgcn() {
    if (name == "s.barrier")
      return barrier();
    if (name == "wave.barrier")
      return subgroupBarrier();
    if (name == "wavefrontsize")
      return getInt32(lanesOf(*call.getFunction()));
    if (name == "mbcnt.lo" || name == "mbcnt.hi")
      return countLanesBelow(name == "mbcnt.lo" ? 0 : 32);
    if (name == "ds.bpermute")
      return shuffle(operand(1), CreateLShr(operand(0), 2));
    if (name.starts_with("readlane."))
      return shuffle(operand(0), operand(1));
    if (name.starts_with("readfirstlane."))
      return shuffle(operand(0), firstLane());
    if (name.starts_with("ballot."))
      return ballot(operand(0), call.getType());
    if (name == "dispatch.ptr")
      return packet(dispatchPacket);
    if (name == "implicitarg.ptr" && hasHiddenSizes(*call.getModule()))
      return packet(hiddenArguments);
    return queryOnAxis(StringSwitch<const char *>(name.drop_back())
                           .Case("workitem.id.", "get_local_id")
                           .Case("workgroup.id.", "get_group_id")
                           .Default(nullptr));
  }

  /// Such as __nv_sinf and __ocml_sin_f32.
  Value *lowerMath() {
    Type *type = call.getType();
    if (!type->isFloatingPointTy() || call.arg_empty() ||
        !all_equal(call.getFunctionType()->subtypes()))
      return nullptr;
    if (name.consume_front("__ocml_"))
      name = name.rsplit('_').first;
    else if (!name.consume_front("__nv_") || (type->isFloatTy() && !name.consume_back("f")))
      return nullptr;
    if (!is_contained(mathFunctions, name))
      return nullptr;
    const std::string one = mangleFloatBuiltin("", *type).substr(strlen("_Z0"));
    std::string mangling;
    for (unsigned position = 0; position < call.arg_size(); ++position)
      mangling += one;
    CallInst *value = builtin(name, mangling, type, SmallVector<Value *>(call.args()));
    value->copyFastMathFlags(&call);
    return value;
  }

  CallInst &call;
  StringRef name;
};

/// The other fields are addresses and state of AMD's runtime.
Status checkPacketReads(const Value &pointer, uint64_t offset, uint64_t firstKnown) {
  for (const User *user : pointer.users()) {
    const auto &instruction = cast<Instruction>(*user);
    const DataLayout &layout = instruction.getDataLayout();
    if (isa<LoadInst>(user) && offset >= firstKnown && offset < packetBytes &&
        offset + layout.getTypeStoreSize(user->getType()) <= packetBytes)
      continue;
    if (!isa<GetElementPtrInst, SelectInst, AddrSpaceCastInst>(user))
      return refuse(instruction, "of AMD's dispatch packet and hidden arguments, only the sizes of "
                                 "the grid and of the workgroup exist here");
    uint64_t next = offset;
    if (const auto *step = dyn_cast<GEPOperator>(user)) {
      APInt more(layout.getIndexTypeSizeInBits(step->getType()), 0);
      // Device libraries choose between two fields, or index one by its axis.
      next = step->accumulateConstantOffset(layout, more) ? offset + more.getSExtValue()
                                                          : std::max(offset, firstKnown);
    }
    if (Status status = checkPacketReads(*user, next, firstKnown); !status)
      return status;
  }
  return Success{};
}

/// Code that counts lanes is right only in subgroups as large as the vendor's.
void requireSubgroupSize(SetVector<Function *> functions) {
  for (size_t next = 0; next < functions.size(); ++next) {
    Function &function = *functions[next];
    LLVMContext &context = function.getContext();
    if (isKernel(function))
      function.setMetadata(
          "intel_reqd_sub_group_size",
          MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context),
                                                                        lanesOf(function)))));
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user))
        functions.insert(call->getFunction());
  }
}

Status lowerCall(CallInst &call, SetVector<Function *> &dependOnLanes) {
  GpuCall gpuCall(call);
  Value *value = gpuCall.lower();
  if (value == nullptr)
    return Success{};
  if (gpuCall.dependsOnLanes)
    dependOnLanes.insert(call.getFunction());
  if (gpuCall.firstKnownByte)
    if (Status status = checkPacketReads(call, 0, *gpuCall.firstKnownByte); !status)
      return status;
  if (!call.getType()->isVoidTy())
    call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return Success{};
}

} // namespace

Status lowerGpuIntrinsics(Module &module) {
  SetVector<Function *> dependOnLanes;
  for (Function &function : make_early_inc_range(module)) {
    if (!function.isDeclaration())
      continue;
    for (User *user : make_early_inc_range(function.users()))
      if (auto *call = dyn_cast<CallInst>(user);
          call != nullptr && call->getCalledFunction() == &function)
        if (Status status = lowerCall(*call, dependOnLanes); !status)
          return status;
    if (function.use_empty())
      function.eraseFromParent();
  }
  requireSubgroupSize(std::move(dependOnLanes));
  return Success{};
}

} // namespace spvfit
