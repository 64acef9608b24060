#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// RUN: %compare %s
// RUN: %compare %s --env vulkan1.2 --optimize
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 4) in;
layout(buffer_reference, buffer_reference_align = 1) buffer Byte { uint8_t value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer Longs { uint64_t longs[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Mixed { uint id; uint16_t shorts[6]; };
layout(push_constant) uniform Push { uint64_t source; Mixed target; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t base = uint64_t(target);
  Byte(base + 4096 + i).value = (Byte(source) + 3 * i).value;
  Mixed record = target + i;
  record.shorts[i % 6] += uint16_t(Words(source + 4 * i).words[2]);
  record.id ^= uint(uint64_t(record) - base);
  Longs(base + 8192).longs[i] *= Longs(source).longs[i];
}
