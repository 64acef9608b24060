// Pointers that are chosen, compared, stored, returned and turned into integers.
//
// RUN: spvfit-compare %s -cl-std=CL2.0
// RUN: spvfit-compare %s -cl-std=CL2.0 -O0 --on=plain
// RUN: spvfit-compare %s -cl-std=CL2.0 --index-width=64 --on=plain

kernel void stored(global short *a, global short *b, global short *c) {
  size_t id = get_global_id(0);
  global short *choices[4] = {a, b + 100, 0, c + 1};
  global short *chosen = choices[id % 4];
  if (chosen)
    chosen[id] += id;
}

kernel void ping_pong(global long *a, global long *b) {
  global long *from = a + 2 * get_global_id(0), *to = b + 2 * get_global_id(0);
  for (int round = get_global_id(0) % 5; round >= 0; --round) {
    to[round & 1] = from[0] * 3 + from[1];
    global long *swapped = from;
    from = to;
    to = swapped;
  }
}

kernel void walks(global uchar *text, global int *out) {
  size_t id = get_global_id(0);
  global uchar *begin = text + 20 * id, *end = begin + 20, *at = begin;
  while (at != end && *at != 0)
    ++at;
  int sum = 0;
  for (global uchar *back = at; back > begin;)
    sum += *--back;
  out[id] = sum * 32 + (at - begin);
}

kernel void integers(global uchar *data) {
  uintptr_t address = (uintptr_t)(data + 13 * get_global_id(0));
  *(global uint *)((address + 3) & ~(uintptr_t)3) = address & 7;
}

__attribute__((noinline)) char *either(bool first, char *a, char *b) { return first ? a : b; }

kernel void generic_space(global char *out) {
  size_t id = get_global_id(0);
  char own[5] = {1, 2, 3, 4, 5};
  either(id & 1, own, out + 5 * id)[id % 5] += 50;
  out[1000 + id] = own[(id / 2) % 5];
}

constant char *constant words[] = {"exact", "or", "refused"};

kernel void strings(global char *out) {
  size_t id = get_global_id(0);
  global char *to = out + 9 * id;
  for (constant char *from = words[id % 3]; *from; ++from)
    *to++ = *from;
}

constant long numbers[] = {1, -2, 3, -4};
constant struct {
  char tag;
  constant long *from;
} views[] = {{5, numbers + 1}, {6, numbers + 3}, {7, numbers}};

kernel void offsets_in_tables(global long *out) {
  size_t id = get_global_id(0);
  out[id] = *views[id % 3].from * views[id % 3].tag;
}

typedef struct Node {
  private struct Node *next;
  ulong value;
} Node;

kernel void list(global ulong *data) {
  size_t id = get_global_id(0);
  Node nodes[4];
  for (int i = 0; i < 4; ++i)
    nodes[(i + id) % 4] = (Node){i == 3 ? 0 : &nodes[(i + id + 1) % 4], data[64 + id + i]};
  ulong hash = 0;
  for (private Node *node = &nodes[id % 4]; node; node = node->next)
    hash = hash * 31 + node->value;
  data[id] = hash;
}
