// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The passes that the plugin offers.

#include "Support.h"

#include <mlir/Dialect/SPIRV/IR/SPIRVTypes.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassRegistry.h>

namespace spvfit::mlirhost {
namespace {

/// What the passes on a module and on a function share.
template <typename Derived, typename Base> class Legalizing : public PassWrapper<Derived, Base> {
public:
  void getDependentDialects(DialectRegistry &registry) const override {
    registerCreatedDialects(registry);
  }

protected:
  void runOnOperation() override {
    const Result<Request> request = given ? *given : parseRequest();
    if (!request)
      emitError(this->getOperation().getLoc(), request.error().message);
    if (!request || failed(Derived::legalizeOne(this->getOperation(), *request)))
      this->signalPassFailure();
  }

private:
  friend Derived;
  explicit Legalizing(std::optional<Request> given = std::nullopt) : given(std::move(given)) {}
  Legalizing(const Legalizing &other) : PassWrapper<Derived, Base>(other), given(other.given) {}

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

  /// In place of the options.
  std::optional<Request> given;
  Pass::Option<std::string> environment{
      *this, "target-env", llvm::cl::desc("Such as vulkan1.1; by default from spirv.target_env")};
  Pass::ListOption<std::string> capabilities{
      *this, "capabilities",
      llvm::cl::desc("Such as Int64,Int8; by default from spirv.target_env")};
  Pass::Option<std::string> floats{*this, "floats", llvm::cl::desc("exact or device"),
                                   llvm::cl::init("exact")};
  Pass::Option<unsigned> indexWidth{*this, "index-width", llvm::cl::desc("32 or 64")};
};

struct LegalizePass : Legalizing<LegalizePass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LegalizePass)

  LegalizePass() = default;

  StringRef getArgument() const override { return "spvfit-legalize"; }
  StringRef getDescription() const override {
    return "Rewrite device code, exactly, to use only the types that its SPIR-V target has";
  }
  static LogicalResult legalizeOne(ModuleOp module, const Request &request) {
    return legalize(module, request);
  }
};

struct LegalizeFunctionPass : Legalizing<LegalizeFunctionPass, InterfacePass<FunctionOpInterface>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LegalizeFunctionPass)

  LegalizeFunctionPass() = default;
  explicit LegalizeFunctionPass(Request request) : Legalizing(std::move(request)) {}

  StringRef getArgument() const override { return "spvfit-legalize-function"; }
  StringRef getDescription() const override {
    return "Like spvfit-legalize, for one function that calls no other";
  }
  static LogicalResult legalizeOne(FunctionOpInterface function, const Request &request) {
    return legalizeFunction(function, request);
  }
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

std::unique_ptr<Pass> createLegalizeFunctionPass(Request request) {
  return std::make_unique<LegalizeFunctionPass>(std::move(request));
}

void registerPasses() {
  PassRegistration<LegalizePass>();
  PassRegistration<LegalizeFunctionPass>();
  PassRegistration<RepairAtomicsPass>();
}

} // namespace spvfit::mlirhost
