// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_LLVM_REQUIREDSIZE_H
#define SPVFIT_LIB_LLVM_REQUIREDSIZE_H

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

/// Gives the kernel reqd_work_group_size. A missing axis is 1.
template <typename Lengths>
void requireWorkgroupSize(llvm::Function &kernel, const Lengths &lengths) {
  llvm::IRBuilder<> builder(kernel.getContext());
  llvm::SmallVector<llvm::Metadata *> axes(3, llvm::ConstantAsMetadata::get(builder.getInt32(1)));
  for (auto [axis, length] : llvm::zip(axes, lengths))
    axis = llvm::ConstantAsMetadata::get(builder.getInt32(length));
  kernel.setMetadata("reqd_work_group_size", llvm::MDNode::get(kernel.getContext(), axes));
}

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_REQUIREDSIZE_H
