#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Each invocation may choose its own lane of a vector, but not its own element of an array
// of push constants, which is what the vector becomes.
// RUN: %compare %s
// RUN: %glsl %s -o %t.spv && spvfit %t.spv -o - --emit spvasm | FileCheck %s --implicit-check-not='OpAccessChain %_ptr_PushConstant'
// CHECK-COUNT-4: OpAccessChain %_ptr_PushConstant_uint {{.*}} %uint_0 %uint_{{[0-3]$}}
layout(local_size_x = 4) in;
layout(push_constant) uniform Push { layout(offset = 16) u16vec4 pair[2]; };
layout(binding = 1) buffer Out { uint results[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  results[i] = pair[gl_WorkGroupID.x & 1][i & 3];
}
