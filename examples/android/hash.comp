#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

// Puts 64-bit keys into buckets, and gives each a one-byte tag.
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Keys { uint64_t keys[]; };
layout(binding = 1) writeonly buffer Buckets { uint64_t buckets[]; };
layout(binding = 2) writeonly buffer Tags { uint8_t tags[]; };
layout(push_constant) uniform Table { uint64_t size; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t hash = keys[i] * 0x9e3779b97f4a7c15ul;
  buckets[i] = hash % size;
  tags[i] = uint8_t(hash >> 56);
}
