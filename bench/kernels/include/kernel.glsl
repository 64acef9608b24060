// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start of every shader.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = WORKGROUP_SIZE) in;

#define INPUT(n, type, name) layout(binding = n) readonly buffer Input##n { type name[]; }
#define OUTPUT(n, type, name) layout(binding = n) writeonly buffer Output { type name[]; }
