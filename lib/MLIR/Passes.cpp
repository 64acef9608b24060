// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The passes that the plugin offers.

#include "Support.h"

#include <mlir/Dialect/SPIRV/IR/SPIRVTypes.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassRegistry.h>

namespace spvfit::mlirhost {
namespace {

struct LegalizePass : PassWrapper<LegalizePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LegalizePass)

  LegalizePass() = default;
  LegalizePass(const LegalizePass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "spvfit-legalize"; }
  StringRef getDescription() const override {
    return "Rewrite device code, exactly, to use only the types that its SPIR-V target has";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registerCreatedDialects(registry);
  }

protected:
  void runOnOperation() override {
    const Result<Request> request = parseRequest();
    if (!request)
      emitError(getOperation().getLoc(), request.error().message);
    if (!request || failed(legalize(getOperation(), *request)))
      signalPassFailure();
  }

private:
  Result<Request> parseRequest() const {
    Request request{{}, !environment.empty(), capabilities.hasValue(), {}};
    if (indexWidth.hasValue())
      request.indexWidth = indexWidth;
    const Result<Target> target =
        environment.empty() ? Target() : Target::forEnvironment(environment);
    if (!target)
      return target.error();
    request.target = *target;
    const Result<Floats> kind = parseFloats(floats);
    if (!kind)
      return kind.error();
    request.target.floats = *kind;
    for (const std::string &name : capabilities) {
      const Result<Capability> capability = parseCapability(name);
      if (!capability)
        return capability.error();
      request.target.enable(*capability);
    }
    return request;
  }

  Option<std::string> environment{
      *this, "target-env", llvm::cl::desc("Such as vulkan1.1; by default from spirv.target_env")};
  ListOption<std::string> capabilities{
      *this, "capabilities",
      llvm::cl::desc("Such as Int64,Int8; by default from spirv.target_env")};
  Option<std::string> floats{*this, "floats", llvm::cl::desc("exact or device"),
                             llvm::cl::init("exact")};
  Option<unsigned> indexWidth{*this, "index-width", llvm::cl::desc("32 or 64")};
};

/// convert-gpu-to-spirv marks atomics AcquireRelease and names no storage class.
/// That orders no memory, and Vulkan requires such an atomic to say Relaxed.
struct RepairAtomicsPass : PassWrapper<RepairAtomicsPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RepairAtomicsPass)

  StringRef getArgument() const override { return "spvfit-repair-atomics"; }
  StringRef getDescription() const override {
    return "Relax SPIR-V atomics whose memory order names no storage class";
  }

protected:
  void runOnOperation() override {
    using enum spirv::MemorySemantics;
    const spirv::MemorySemantics orders =
        Acquire | Release | AcquireRelease | SequentiallyConsistent;
    getOperation()->walk([&](Operation *op) {
      if (!op->getName().getStringRef().starts_with("spirv.Atomic"))
        return;
      for (NamedAttribute attribute : op->getAttrDictionary())
        if (auto semantics = dyn_cast<spirv::MemorySemanticsAttr>(attribute.getValue());
            semantics && bitEnumClear(semantics.getValue(), orders) == None)
          op->setAttr(attribute.getName(), spirv::MemorySemanticsAttr::get(&getContext(), None));
    });
  }
};

} // namespace

void registerPasses() {
  PassRegistration<LegalizePass>();
  PassRegistration<RepairAtomicsPass>();
}

} // namespace spvfit::mlirhost
