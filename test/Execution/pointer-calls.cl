// Functions that take pointers stay functions, whatever memory those point into.
//
// RUN: spvfit-compare %s -cl-std=CL2.0 --on=plain,native,oldest,newest
// RUN: spvfit-compare %s -cl-std=CL2.0 -O0 --on=plain
// RUN: spvfit-compare %s -cl-std=CL2.0 --index-width=64 --on=plain
//
// Two private arrays of one size share a copy. The overlap, the shorter array and the buffer need
// one each.
// RUN: spvfit %s -cl-std=CL2.0 --kernel shares --emit spvasm | grep -c 'OpName.*"blend' | grep -x 4

#define CALLED __attribute__((noinline))

constant uint primes[100] = {2, 3, 5, 7, 11, 13, 17, 19};

CALLED void blend(uint *to, const uint *from) { to[0] = to[1] * 3 + from[0], to[1] ^= from[1]; }
CALLED uint at(constant uint *table, uint i) { return table[i & 3]; }

kernel void shares(global uint *p) {
  p += 4 * get_global_id(0);
  uint a[4] = {p[0], p[1], 1, 2}, b[4] = {p[2], p[3], 3, 4}, c[3] = {5, 6, 7};
  blend(a, b + (p[0] & 1));
  blend(b + 1, a + 2);
  blend(a, a + 1);
  blend(c + 1, a);
  blend(p + 2, c + 1);
  p[0] = a[0] + b[1] + at(primes + 2, a[1]), p[1] = a[1] + b[2];
}

CALLED void bump(uchar *byte, ushort *pair) { *byte += 3, *pair -= *byte; }
CALLED void pass_on(uchar *bytes, uint i) { bump(bytes + i % 2, (ushort *)bytes + 1); }

// Neighbours write the rest of each word, in the kernel and in its functions.
kernel void narrow(global uchar *p, global ushort *q) {
  size_t id = get_global_id(0);
  uchar own[6] __attribute__((aligned(2))) = {p[id], 1, 2, 3, 4, 5};
  bump(p + id, q + id);
  pass_on(own + 2, id);
  p[64 + id] = own[2] + own[3] + own[4];
}

typedef struct {
  long total;
  short parts[5];
} sums;

CALLED sums add_part(sums given, uint i) {
  given.total += given.parts[i % 5]++;
  return given;
}

kernel void by_value(global sums *p) {
  size_t id = get_global_id(0);
  sums first = p[id], second = add_part(first, id);
  p[id].total = first.total ^ add_part(second, id).total;
}

CALLED uint either(const uint *a, const uint *b) { return a == b ? 1 : a ? *a : *b; }
CALLED uint *next(uint *p) { return p + 1; }

// A pointer with two roots, or one that a function returns, is why some calls are inlined.
kernel void chosen(global uint *a, global uint *b) {
  size_t id = get_global_id(0);
  uint own = a[id] + 1;
  uint sum = either(0, &own) + either(&own, &own) + either(id % 2 ? a + id : b + id, &own);
  b[id] = sum + either(next(a + id), &own);
}

typedef struct {
  global uint *place;
  uint steps[2];
} cursor;

CALLED void advance(cursor *c) { *c->place += c->steps[0], ++c->place; }

kernel void held(global uint *p) {
  cursor first = {p + 2 * get_global_id(0), {5, 6}}, second;
  advance(&first);
  __builtin_memcpy(&second, &first, sizeof first);
  blend(second.steps, first.steps);
  advance(&second);
}

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define ARRAY(n) uint array##n[3] = {n, p[n]};
#define TABLE(n) constant short table##n[3] = {n, -n, 7};
#define ADDRESS(n) array##n,
#define TABLE_ADDRESS(n) table##n,
#define SUM(n) +array##n[1]
TEN(TABLE, 1)
constant short *constant tables[] = {TEN(TABLE_ADDRESS, 1)};

// So many objects whose addresses are stored become one root.
kernel void pooled(global uint *out, global uint *p) {
  size_t id = get_global_id(0);
  TEN(ARRAY, 1)
  uint *arrays[] = {TEN(ADDRESS, 1)};
  arrays[id % 10][id % 3] += tables[p[id] % 10][id % 3];
  out[id] = 0 TEN(SUM, 1);
}
