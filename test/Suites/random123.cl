// Random123's own headers reproduce its own known answers, both from Debian's packages.
//
// RUN: %python %S/Inputs/random123.py %s -I /usr/include --on swiftshader | FileCheck %s
// CHECK: {{^}}60 of 60 known answers

#include <Random123/philox.h>
#include <Random123/threefry.h>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
typedef JOIN(GENERATOR, _ctr_t) Counter;
typedef JOIN(GENERATOR, _key_t) Key;

kernel void generate(global const uint *rounds, global const WORD *inputs, global WORD *answers) {
  size_t id = get_global_id(0);
  global const WORD *row = inputs + id * (sizeof(Counter) + sizeof(Key)) / sizeof(WORD);
  Counter counter = *(global const Counter *)row;
  Key key = *(global const Key *)(row + sizeof(Counter) / sizeof(WORD));
  ((global Counter *)answers)[id] = JOIN(GENERATOR, _R)(rounds[id], counter, key);
}
