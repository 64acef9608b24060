// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The files that an OpenCL C source includes.

#ifndef SPVFIT_LIB_DRIVER_INCLUDES_H
#define SPVFIT_LIB_DRIVER_INCLUDES_H

#include <memory>
#include <string>
#include <vector>

namespace clang {
class DependencyCollector;
} // namespace clang

namespace spvfit {

/// Watches every run of Clang on this thread for as long as it lives.
class IncludeRecorder {
public:
  IncludeRecorder();
  ~IncludeRecorder();
  IncludeRecorder(const IncludeRecorder &) = delete;
  IncludeRecorder &operator=(const IncludeRecorder &) = delete;

  /// The source itself is among them, and Clang's own headers are not.
  std::vector<std::string> files() const;

private:
  std::unique_ptr<clang::DependencyCollector> collector;
};

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_INCLUDES_H
