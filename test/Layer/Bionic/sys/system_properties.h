// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stands in for the NDK's header.

#ifndef SPVFIT_TEST_LAYER_BIONIC_SYS_SYSTEM_PROPERTIES_H
#define SPVFIT_TEST_LAYER_BIONIC_SYS_SYSTEM_PROPERTIES_H

// NOLINTBEGIN: Android's names.
#define PROP_VALUE_MAX 92
extern "C" int __system_property_get(const char *name, char *value);
// NOLINTEND

#endif
