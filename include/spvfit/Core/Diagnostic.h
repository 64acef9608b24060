// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Errors are values: nothing in the libraries aborts or exits on bad input.

#ifndef SPVFIT_CORE_DIAGNOSTIC_H
#define SPVFIT_CORE_DIAGNOSTIC_H

#include <string>
#include <utility>
#include <variant>

namespace spvfit {

/// A place in the input. Lines and columns count from 1; 0 means unknown.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  /// "file:line:column", leaving out what is unknown.
  std::string render() const;
};

struct Diagnostic {
  std::string message;
  Location location = {};
  bool isWarning = false;

  /// "file:line:column: error: message"
  std::string render() const;
};

/// A value, or the reason why there is none.
template <typename T> class [[nodiscard]] Result {
public:
  Result(T value) : state(std::move(value)) {}
  Result(Diagnostic error) : state(std::move(error)) {}

  explicit operator bool() const { return state.index() == 0; }
  T &operator*() { return std::get<0>(state); }
  const T &operator*() const { return std::get<0>(state); }
  T *operator->() { return &**this; }
  const T *operator->() const { return &**this; }
  const Diagnostic &error() const { return std::get<1>(state); }

private:
  std::variant<T, Diagnostic> state;
};

struct Success {};
using Status = Result<Success>;

} // namespace spvfit

#endif // SPVFIT_CORE_DIAGNOSTIC_H
