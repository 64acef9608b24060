# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The benchmarks that scripts/bench runs. docs/performance.md gives the method."""
