// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stands in for the NDK's header.

#ifndef SPVFIT_TEST_LAYER_BIONIC_ANDROID_LOG_H
#define SPVFIT_TEST_LAYER_BIONIC_ANDROID_LOG_H

// NOLINTBEGIN: Android's names.
enum { ANDROID_LOG_WARN = 5, ANDROID_LOG_ERROR = 6 };
extern "C" int __android_log_write(int priority, const char *tag, const char *text);
// NOLINTEND

#endif
